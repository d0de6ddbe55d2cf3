"""Merges the forms of all shards into one vocabulary, and looks words up in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_schemas.tables import VOCABULARY
from kanaforge_schemas.words import EOS, UNKNOWN_ID

FORM_KEY = ["word", "pos", "reading", "lemma", "source"]


@dataclass(frozen=True)
class Vocabulary:
    table: pa.Table
    """With at least the columns `word` and `pos`, a row for each id."""

    def __len__(self) -> int:
        return len(self.table)

    def ids(self, words: pa.Table) -> NDArray[np.int32]:
        """The id of each row's `word` and `pos`; -1 where there is none."""
        found = pc.index_in(_keys(words), self._keys).fill_null(UNKNOWN_ID)
        return np.asarray(found, np.int32)

    def column(self, name: str) -> NDArray[np.int64]:
        return np.asarray(self.table[name], np.int64)

    @cached_property
    def spellings(self) -> pa.DictionaryArray:
        return self.table["word"].combine_chunks().dictionary_encode()

    @cached_property
    def tags(self) -> pa.DictionaryArray:
        return self.table["pos"].combine_chunks().dictionary_encode()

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


def add_up_forms(tables: Iterable[pa.Table]) -> pa.Table:
    """Sum `count` over equal forms, in memory that grows with the forms and not the tables."""
    pending: list[pa.Table] = []
    for table in tables:
        pending.append(table.select([*FORM_KEY, "count"]))
        if sum(map(len, pending)) > max(2 * len(pending[0]), 2_000_000):
            pending = [_add_up(pending)]
    return _add_up(pending)


def list_words(forms: pa.Table, sentences: Sequence[int]) -> tuple[pa.Table, NDArray[np.int64]]:
    """The vocabulary's `word`, `pos` and `lemma`, and its counts as a row for each source."""
    words = forms.group_by(["word", "pos"], use_threads=False).aggregate([("lemma", "max")])
    words = words.rename_columns({"lemma_max": "lemma"}).select(["word", "pos", "lemma"])
    words = words.sort_by([("word", "ascending"), ("pos", "ascending")])
    words = pa.concat_tables([pa.table({"word": [EOS], "pos": [""], "lemma": [""]}), words])
    counts = np.zeros((len(sentences), len(words)), np.int64)
    counts[:, 0] = sentences
    places = (np.asarray(forms["source"]), Vocabulary(words).ids(forms))
    np.add.at(counts, places, np.asarray(forms["count"]))
    return words, counts


def _add_up(tables: Sequence[pa.Table]) -> pa.Table:
    grouped = pa.concat_tables(tables).group_by(FORM_KEY, use_threads=False)
    total = grouped.aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})
    return total.select([*FORM_KEY, "count"])


def _keys(words: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(words["word"], words["pos"], "\t")
