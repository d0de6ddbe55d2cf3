"""Candidates that are more than words: dates, symbols, emoji, and other forms of a text."""
