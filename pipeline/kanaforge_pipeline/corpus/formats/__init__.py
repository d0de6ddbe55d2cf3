"""One reader for each format: from decoded text to documents."""
