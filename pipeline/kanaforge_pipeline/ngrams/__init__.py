"""Exact n-gram counts, and the costs that are estimated from them."""
