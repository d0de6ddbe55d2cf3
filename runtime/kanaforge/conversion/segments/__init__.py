"""Segments as people know them (夏は｜暑い), and the candidates of each."""
