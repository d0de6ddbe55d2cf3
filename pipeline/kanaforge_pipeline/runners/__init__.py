"""Runs the graph: one stage as Beam transforms, the runners, progress and errors."""
