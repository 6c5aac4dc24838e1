"""Hypothesis classes, each written as the version space with no constraints."""
