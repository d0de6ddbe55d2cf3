"""The gate: compares a new model with the current one, on the same text."""
