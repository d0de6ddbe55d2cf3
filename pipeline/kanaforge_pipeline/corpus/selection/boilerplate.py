"""Finds the sentences that repeat across pages, in bounded memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MAX_PAGES = 5
"""A sentence counts on at most this many pages of a source."""

OCCURRENCE = np.dtype([("key", "u8"), ("document", "u8"), ("page", "i8"), ("row", "i8")])
"""A sentence's hash, its document's hash, the row that opens the document, and its own row."""

PARTITION_ROWS = 1 << 20


class RepeatFinder:
    """Spreads occurrences over files by their key, so that each file can be sorted in memory."""

    def __init__(self, folder: Path, rows: int) -> None:
        self._paths = [folder / f"repeats-{i}" for i in range(rows // PARTITION_ROWS + 1)]

    def add(self, occurrences: NDArray[np.void]) -> None:
        partitions = occurrences["key"] % len(self._paths)
        for number, path in enumerate(self._paths):
            with path.open("ab") as file:
                file.write(occurrences[partitions == number].tobytes())

    def surplus_rows(self) -> Iterator[NDArray[np.int64]]:
        for path in self._paths:
            yield _surplus_rows(np.fromfile(path, OCCURRENCE))


def _surplus_rows(occurrences: NDArray[np.void]) -> NDArray[np.int64]:
    """The pages with the lowest hashes keep a sentence, whatever the order of the files."""
    keys = np.sort(occurrences["key"])
    frequent = keys[MAX_PAGES:][keys[MAX_PAGES:] == keys[:-MAX_PAGES]]
    repeats = occurrences[np.isin(occurrences["key"], frequent)]
    repeats = repeats[np.lexsort((repeats["page"], repeats["document"], repeats["key"]))]
    opens_key = np.diff(repeats["key"], prepend=np.uint64(0)) != 0
    pages_so_far = np.cumsum(opens_key | (np.diff(repeats["page"], prepend=-1) != 0))
    rank = pages_so_far - np.maximum.accumulate(pages_so_far * opens_key)
    surplus: NDArray[np.int64] = repeats["row"][rank >= MAX_PAGES]
    return surplus
