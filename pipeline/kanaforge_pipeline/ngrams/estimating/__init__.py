"""Counts to costs: interpolated modified Kneser-Ney over weighted sources, and classes."""
