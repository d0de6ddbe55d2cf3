"""Sentences as one array of word ids, the way that they are counted."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge_schemas.words import EOS_ID

Ids = NDArray[np.int32]
Places = NDArray[np.int64]


def flatten(lists: pa.ChunkedArray | pa.ListArray) -> tuple[Ids, Places]:
    """The values of a column of lists, and the offsets at which each row starts and ends."""
    array = lists.combine_chunks() if isinstance(lists, pa.ChunkedArray) else lists
    offsets = array.offsets.to_numpy().astype(np.int64)
    return array.flatten().to_numpy(), offsets - offsets[0]


class WordStream:
    """`<eos> w1 … wn <eos> w1 …`: one `<eos>` closes a sentence and opens the next.

    A place is an index into `ids`. Every place but 0 is predicted from those before it.
    """

    def __init__(self, word_ids: Ids, offsets: Places) -> None:
        self.ids: Ids = np.insert(word_ids, offsets, EOS_ID)
        self._offsets = offsets
        self.boundaries = offsets + np.arange(len(offsets))
        """The place of each `<eos>`."""

    def sentence_at(self, places: Places) -> Places:
        """The sentence that each predicted place belongs to."""
        return np.searchsorted(self.boundaries, places) - 1

    def history_lengths(self) -> Places:
        """For each predicted place, how many ids precede it in its sentence, `<eos>` included."""
        openings = np.repeat(self.boundaries[:-1], np.diff(self.boundaries))
        return np.arange(1, len(self.ids)) - openings

    def ngram_ends(self, ngram: list[range]) -> Places:
        """The predicted places at which ids from these ranges, one after another, end."""
        last = ngram[-1]
        ends = np.flatnonzero((self.ids >= last.start) & (self.ids < last.stop))
        ends = ends[ends >= max(1, len(ngram) - 1)]
        for distance, wanted in enumerate(reversed(ngram[:-1]), start=1):
            earlier = self.ids[ends - distance]
            ends = ends[(earlier >= wanted.start) & (earlier < wanted.stop)]
        return ends

    def spans(self, lengths: Ids, ends: Places, words: int) -> tuple[Places, Places]:
        """Where in its sentence's text each n-gram lies, given each word's characters."""
        widths = np.insert(lengths, self._offsets, 0)
        reached = np.cumsum(widths, dtype=np.int64)
        opening = reached[self.boundaries[self.sentence_at(ends)]]
        firsts = ends - (words - 1)
        return reached[firsts] - widths[firsts] - opening, reached[ends] - opening


def cut_around(text: str, start: int, stop: int, context: int) -> tuple[str, str, str]:
    """The text before, in and after a span. Spaces that open the span go before it."""
    match = text[start:stop].lstrip()
    start = stop - len(match)
    return text[max(0, start - context) : start], match, text[stop : stop + context]
