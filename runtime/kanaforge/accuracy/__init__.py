"""Accuracy on test sets: reading them, scoring conversions, comparing with a baseline."""
