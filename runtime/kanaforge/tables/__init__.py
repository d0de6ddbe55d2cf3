"""Questions to a model's tables: what is in it, why it said that, and what has changed."""
