"""From the marked-up text of one document to its sentences. Knows nothing of files."""
