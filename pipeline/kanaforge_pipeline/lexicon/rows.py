"""The rows that every origin of lexicon entries contributes, and helpers for their text columns."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from kanaforge.text.word_classes import NOUN_POS

KEY = ["reading", "surface", "pos"]

USAGE = {
    "heard": "how often the corpus has the word with this reading, its sources weighted",
    "heard_inside": "how much the corpus uses it as a part of compounds",
    "compounds": "how many of the dictionary's compounds it is a part of, names aside",
    "is_term": "above 0 for a word of Sudachi's thesaurus",
}
"""The numbers that an entry is priced by. Those of its origins add up."""


class Origin(IntEnum):
    """Of several origins, an entry names the first."""

    EXTRA = 0
    NUMBER = 1
    DICTIONARY = 2
    CORPUS = 3
    TYPED = 4
    ACRONYM = 5
    GLOSS = 6
    OKURIGANA = 7  # an SKK stem, with each kana that its consonant may stand for


def rows(words: pa.Table, origin: Origin, **usage: ArrayLike) -> pa.Table:
    """What `usage` leaves out of `USAGE` is 0."""
    has_standard = "standard" in words.column_names
    zeros = np.zeros(len(words), np.float32)
    return pa.table(
        {
            **{name: words[name] for name in (*KEY, "lemma")},
            "standard": words["standard"] if has_standard else pa.repeat("", len(words)),
            "origin": np.full(len(words), origin, np.int8),
            **{name: np.asarray(usage.get(name, zeros), np.float32) for name in USAGE},
        }
    )


def as_nouns(readings: pa.Array, surfaces: pa.Array, pos: str = NOUN_POS) -> pa.Table:
    tags = pa.repeat(pos, len(surfaces))
    return pa.table({"reading": readings, "surface": surfaces, "pos": tags, "lemma": surfaces})


def read_as(words: pa.Table, readings: list[str] | pa.ChunkedArray) -> pa.Table:
    column = pa.array(readings, pa.string()) if isinstance(readings, list) else readings
    return words.set_column(words.column_names.index("reading"), "reading", column)


def joined(table: pa.Table, *columns: str) -> pa.ChunkedArray:
    """One text column that compares and sorts as these do."""
    return pc.binary_join_element_wise(*(table[name] for name in columns), "\t")


def numbered(texts: pa.ChunkedArray) -> NDArray[np.int32]:
    """Equal texts get equal numbers."""
    return np.asarray(texts.combine_chunks().dictionary_encode().indices)


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern))


def is_among(texts: pa.ChunkedArray, others: pa.ChunkedArray) -> NDArray[np.bool_]:
    if len(others) > len(texts):  # hashing costs more than looking up, so hash the shorter list
        others = others.filter(pc.is_in(others, texts.combine_chunks()))
    return np.asarray(pc.is_in(texts, others.combine_chunks()))
