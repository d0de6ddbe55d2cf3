"""From a request to its answer: the search, then segments and their candidates."""
