"""The counted words of the whole corpus, with their ids and classes."""
