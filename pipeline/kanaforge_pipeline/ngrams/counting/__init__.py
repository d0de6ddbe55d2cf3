"""Token shards to exact n-gram counts: shuffle by history, count, and merge the bigrams."""
