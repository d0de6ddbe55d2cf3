"""From the files of each source to shards of sentences, kept in the cache."""
