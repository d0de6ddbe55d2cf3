"""Fitting the reranking weights to test cases, on k-best lists that are decoded once."""
