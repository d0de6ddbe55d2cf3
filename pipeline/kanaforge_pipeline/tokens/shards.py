"""A token shard: one row of form numbers for each sentence, and its own list of forms beside it.

It holds no global ids, so it stays valid whatever else changes in the corpus.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge_pipeline.corpus.sources.reading import SentenceShard
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens.forms import Form, Tokenized


@dataclass(frozen=True)
class TokenShard:
    sentences: SentenceShard
    path: str

    @property
    def cache_files(self) -> tuple[str, ...]:
        return self.path, forms_path(self.path)


@dataclass(frozen=True)
class Tokens:
    """What a token shard holds."""

    forms: pa.Table
    sentences: pa.ListArray

    def form_counts(self, chosen: pa.Array) -> NDArray[np.int64]:
        tokens = self.sentences.filter(chosen).flatten().to_numpy()
        return np.bincount(tokens, minlength=len(self.forms))

    def write(self, path: str) -> None:
        write_cached(forms_path(path), self.forms)
        write_cached(path, pa.table({"tokens": self.sentences}))


def forms_path(path: str) -> str:
    return path.removesuffix(".parquet") + ".forms.parquet"


def forms_table(forms: list[Form]) -> pa.Table:
    columns = zip(*forms, strict=True) if forms else [()] * len(Form._fields)
    return pa.table([pa.array(column, pa.string()) for column in columns], names=Form._fields)


def write_tokens(path: str, tokenized: Tokenized) -> None:
    offsets, tokens = (
        np.fromiter(each, np.int32) for each in (tokenized.offsets, tokenized.tokens)
    )
    Tokens(forms_table(tokenized.forms), pa.ListArray.from_arrays(offsets, tokens)).write(path)


def read_tokens(path: str) -> Tokens:
    return Tokens(read_table(forms_path(path)), read_table(path)["tokens"].combine_chunks())
