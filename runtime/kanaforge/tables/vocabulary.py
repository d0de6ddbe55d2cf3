"""A model's words by id, and its spellings, each of which may be several words."""

from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.model.tables import ModelTables
from kanaforge.tables.word_stream import Ids, Places
from kanaforge_schemas.tables import VOCABULARY
from kanaforge_schemas.words import EOS, EOS_ID, UNKNOWN_ID


class Vocabulary:
    def __init__(self, tables: ModelTables) -> None:
        table = tables.read(VOCABULARY, ["word", "pos", "count"])
        self.words: pa.StringArray = table["word"].combine_chunks()
        self.pos: pa.StringArray = table["pos"].combine_chunks()
        self.counts: Places = table["count"].to_numpy()

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def spellings(self) -> pa.StringArray:
        """V: the distinct spellings, `<eos>` first."""
        return self._runs.values

    @cached_property
    def spelling_numbers(self) -> Ids:
        """For each word, its place in `spellings`."""
        lengths = np.diff(self._runs.run_ends.to_numpy(), prepend=0)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def ids(self, spelling: str) -> range:
        """The words that are spelt so; none if the corpus does not have the spelling."""
        if spelling == EOS:
            return range(EOS_ID, EOS_ID + 1)
        start = bisect_left(self.words, spelling, lo=1, key=str)
        return range(start, bisect_right(self.words, spelling, lo=start, key=str))

    def id(self, spelling: str, pos: str) -> int:
        return next((i for i in self.ids(spelling) if self.pos[i].as_py() == pos), UNKNOWN_ID)

    def ids_of(self, spellings: pa.StringArray, pos: pa.StringArray) -> Ids:
        """`id` for many words at once."""
        known = pc.binary_join_element_wise(self.words, self.pos, "\t")
        return places_in(known, pc.binary_join_element_wise(spellings, pos, "\t"))

    @cached_property
    def _runs(self) -> pa.RunEndEncodedArray:
        return pc.run_end_encode(self.words)


def places_in(known: pa.StringArray, words: pa.StringArray) -> Ids:
    """For each word, its place in `known`, or -1."""
    places: Ids = pc.index_in(words, value_set=known).fill_null(-1).to_numpy()
    return places
