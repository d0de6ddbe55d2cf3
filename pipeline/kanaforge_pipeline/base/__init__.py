"""`--base`: a finished model's tables stand in for the text that it was built from."""
