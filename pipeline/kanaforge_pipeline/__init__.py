"""Builds a model from text. `build.py` is the whole graph."""
