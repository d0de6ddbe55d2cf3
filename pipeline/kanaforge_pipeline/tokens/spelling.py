"""Rewrites text in one standard spelling, so that word errors can forgive the others."""

import re
import threading
from functools import lru_cache

from sudachipy import Dictionary

# Sudachi takes 49,149 bytes at once, and fewer where normalizing expands them.
_PIECE = re.compile(r"[^\ud800-\udfff]{1,2000}")

# Made on import, so that the entry point fails to load if Sudachi has no dictionary.
_tokenizer = Dictionary().tokenizer(mode="A")
_one_thread_at_a_time = threading.Lock()


@lru_cache(maxsize=1024)
def standard_spelling(text: str) -> str:
    """Sudachi's normalized forms, joined: 下さい and ください both give 下さる."""
    with _one_thread_at_a_time:
        return "".join(
            morpheme.normalized_form()
            for piece in _PIECE.findall(text)
            for morpheme in _tokenizer.tokenize(piece)
        )
