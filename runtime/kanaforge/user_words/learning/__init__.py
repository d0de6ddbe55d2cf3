"""What a converter learns from the text that its user commits."""
