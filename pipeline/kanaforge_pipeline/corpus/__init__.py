"""From source files to the sentences that are counted."""
