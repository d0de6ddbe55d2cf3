"""Finds a set of n-grams among the rows of a table, all at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kanaforge.tables.word_stream import Ids, Places


class Found(NamedTuple):
    rows: Places
    numbers: Places
    """The number in the set of each of these rows' prefixes."""


class NgramSet:
    """A trie of sorted arrays over n-grams that are given as one column of ids for each word.

    The distinct prefixes of each length are numbered from 0. Ids below -1 are not allowed.
    """

    def __init__(self, columns: Sequence[Ids]) -> None:
        self._keys: list[Places] = []
        self.numbers: list[Places] = []
        """By prefix length - 1, the number of each given n-gram's prefix."""
        parents = np.zeros(len(columns[0]), np.int64)
        for column in columns:
            keys, parents = np.unique(_key(parents, column), return_inverse=True)
            self._keys.append(np.append(keys, np.iinfo(np.int64).max))
            self.numbers.append(parents)

    def size(self, length: int) -> int:
        """How many distinct prefixes have this length."""
        return len(self._keys[length - 1]) - 1

    def find(self, columns: Sequence[Ids]) -> Iterator[Found]:
        """For each length, the rows of `columns` whose prefix is in the set."""
        rows = np.arange(len(columns[0]))
        numbers = np.zeros(len(rows), np.int64)
        for keys, column in zip(self._keys, columns, strict=True):
            wanted = _key(numbers, column[rows])
            numbers = np.searchsorted(keys, wanted)
            found = keys[numbers] == wanted
            rows, numbers = rows[found], numbers[found]
            yield Found(rows, numbers)


def run_starts(columns: Sequence[Ids]) -> Places:
    """The rows that differ from the row before them."""
    return np.flatnonzero(np.any([np.diff(ids, prepend=-2) for ids in columns], axis=0))


def _key(parents: Places, ids: Ids) -> Places:
    return (parents << 32) + ids + 1
