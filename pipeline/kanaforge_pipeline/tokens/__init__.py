"""Sentences to token shards, which are cached."""
