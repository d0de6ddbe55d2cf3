"""Compiled loops over a tally's columns. Each would take numpy several passes."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Integers = NDArray[np.int64]


def add_to_keys(column: Ids, lowest: int, shift: int, keys: Integers) -> None:
    """Put each value, less the lowest, into the bits of its key from `shift` up."""
    for row in range(column.shape[0]):
        value = column[row] - lowest
        keys[row] |= value << shift


def spread_counts(bounds: Integers, source: Ids, count: Integers, by_source: Integers) -> None:
    """N-gram i has the rows from `bounds[i]` to the next. It gets column i, and the sum last."""
    last = by_source.shape[0] - 1
    for ngram in range(bounds.shape[0] - 1):
        for row in range(bounds[ngram], bounds[ngram + 1]):
            by_source[source[row], ngram] = count[row]
            by_source[last, ngram] += count[row]


def renumber(texts: Ids, ids: Ids, numbers: Ids, renumbered: Ids, used: Ids) -> int:
    """Number the texts of these ids as they first occur. List those in `used`, and count them.

    `numbers` is working space with an item for each text, all 0 before and after.
    """
    distinct = 0
    for row in range(ids.shape[0]):
        text = texts[ids[row]]
        if not numbers[text]:
            used[distinct] = text
            distinct += 1
            numbers[text] = distinct
        renumbered[row] = numbers[text] - 1
    for row in range(distinct):
        numbers[used[row]] = 0
    return distinct
