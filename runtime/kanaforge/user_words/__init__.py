"""The words that a user adds, suppresses or teaches, and what they cost in the lattice."""
