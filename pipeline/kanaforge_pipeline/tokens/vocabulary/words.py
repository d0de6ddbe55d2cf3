"""Looks words up in the vocabulary."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numpy.typing import NDArray

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_schemas.tables import VOCABULARY
from kanaforge_schemas.words import UNKNOWN_ID

RARE = {"word": "<rare>", "pos": ""}
"""Counted in place of the rarest words, if a corpus has more words than a model holds."""


@dataclass(frozen=True)
class Vocabulary:
    table: pa.Table
    """With at least the columns `word` and `pos`, a row for each id."""

    def __len__(self) -> int:
        return len(self.table)

    def ids(self, words: pa.Table) -> NDArray[np.int32]:
        """The id of each row's `word` and `pos`; -1 where there is none."""
        if len(words) > len(self):  # hashing costs more than looking up, so hash the shorter list
            return np.asarray(pc.index_in(_keys(words), self._keys).fill_null(UNKNOWN_ID), np.int32)
        wanted = _keys(words).combine_chunks().dictionary_encode()
        places = pc.index_in(self._keys, wanted.dictionary)
        ids = np.full(len(wanted.dictionary), UNKNOWN_ID, np.int32)
        ids[np.asarray(places.drop_null())] = np.flatnonzero(places.is_valid())
        return ids[np.asarray(wanted.indices, np.int32)]

    def column(self, name: str) -> NDArray[np.int64]:
        return np.asarray(self.table[name], np.int64)

    @cached_property
    def spellings(self) -> pa.DictionaryArray:
        return self.table["word"].combine_chunks().dictionary_encode()

    @cached_property
    def tags(self) -> pa.DictionaryArray:
        return self.table["pos"].combine_chunks().dictionary_encode()

    @cached_property
    def spelling_hashes(self) -> NDArray[np.uint64]:
        """Unlike the ids, these do not depend on the other words."""
        words = self.table["word"].cast(pa.binary()).to_pylist()
        return np.fromiter(map(xxhash.xxh3_64_intdigest, words), np.uint64)

    @cached_property
    def _keys(self) -> pa.Array:
        return _keys(self.table).combine_chunks()


@lru_cache(maxsize=1)
def load_vocabulary(model_folder: str) -> Vocabulary:
    return Vocabulary(read_table(files.join(model_folder, VOCABULARY.file())))


def tokens_by_source(job: Job) -> dict[str, int]:
    vocabulary = load_vocabulary(job.folder)
    return {
        name: int(vocabulary.column(f"count_{name}").sum()) for name in job.settings.source_names
    }


def _keys(words: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(words["word"], words["pos"], "\t")
