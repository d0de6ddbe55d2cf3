"""From written text back to its reading."""
