"""Cuts an index down to a size, keeping what is worth most for its bytes."""
