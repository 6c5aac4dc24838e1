"""Run an algorithm once, or many times to measure it."""
