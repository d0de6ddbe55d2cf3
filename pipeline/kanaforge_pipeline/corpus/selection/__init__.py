"""Which of the cached sentences are counted, held out, or dropped as repeats."""
