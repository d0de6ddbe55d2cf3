"""Words and phrases for a half-typed reading, and what may come next."""
