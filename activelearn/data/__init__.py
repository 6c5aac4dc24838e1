"""Where points and labels come from, and the oracle that sells the labels."""
