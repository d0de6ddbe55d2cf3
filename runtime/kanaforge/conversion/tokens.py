"""Unpacks the words of a path that the decoder has found."""

from collections.abc import Sequence

import cython
from cython.cimports.kanaforge.decoder.records import PackedWord

from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.paths import Token

UNIT = UNITS_PER_NAT


def unpack_tokens(
    surface: str, packed: bytes, class_pos: Sequence[str], origins: Sequence[int], context: int
) -> list[Token]:
    """A word at position `context + i` of the decoder's text is given position `origins[i]`."""
    words = cython.cast("PackedWord*", cython.cast("char*", packed))
    new_token = tuple.__new__  # Skips the Python-level constructor, which would double the time.
    tokens = []
    for number in range(len(packed) // cython.sizeof(PackedWord)):
        word = words + number
        fields = (
            surface[word.text_start : word.text_end],
            origins[word.start - context],
            origins[word.end - context],
            class_pos[word.word_class],
            word.word,
            word.unigram / UNIT,
            word.bigram / UNIT,
            word.ngram / UNIT,
            word.order,
        )
        tokens.append(new_token(Token, fields))
    return tokens
