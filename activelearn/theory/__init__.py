"""The lecture's definitions and bounds, and a checker for the algebra of its proofs."""
