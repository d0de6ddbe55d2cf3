"""Gathers the sentences of documents into shards."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from kanaforge_pipeline.corpus.cleaning.document import Document

SHARD_CHARACTERS = 1_500_000

SHARD_SCHEMA = pa.schema(
    [
        ("title", pa.string()),
        ("text", pa.string()),
        ("document", pa.uint64()),  # A hash of all the document's sentences.
        ("opens_document", pa.bool_()),
        ("sentence", pa.uint64()),  # A hash of the text.
        ("characters", pa.int32()),
        ("may_be_boilerplate", pa.bool_()),
        ("work", pa.string()),  # In the row that opens an Aozora work: `Document.work`.
    ]
)


class ShardWriter:
    """Calls `save` with each full shard and the number of its characters."""

    def __init__(self, save: Callable[[pa.Table, int], None]) -> None:
        self._save = save
        self._start_shard()

    def _start_shard(self) -> None:
        self._sentences: list[bytes] = []
        self._runs: list[tuple[str, int, bool, bool, str, int]] = []
        self._characters = 0

    def add(self, document: Document, sentences: list[str], may_be_boilerplate: bool) -> None:
        encoded = list(map(str.encode, sentences))
        identity = xxhash.xxh3_64_intdigest(b"\n".join(encoded))
        offsets = [0, *accumulate(map(len, sentences))]
        start = 0
        while start < len(sentences):
            if self._characters + offsets[-1] - offsets[start] > SHARD_CHARACTERS:
                self.flush()
            end = max(start + 1, bisect(offsets, offsets[start] + SHARD_CHARACTERS) - 1)
            work = "" if start else document.work
            run = document.title, identity, start == 0, may_be_boilerplate, work, end - start
            self._runs.append(run)
            self._sentences += encoded[start:end]
            self._characters += offsets[end] - offsets[start]
            start = end

    def flush(self) -> None:
        if not self._runs:
            return
        titles, identities, opens, are_pages, works, lengths = zip(*self._runs, strict=True)
        run = np.repeat(np.arange(len(lengths)), lengths)
        is_first = np.diff(run, prepend=-1) != 0
        texts = pa.array(self._sentences, pa.binary()).view(pa.string())
        columns = [
            pa.array(titles).take(run),
            texts,
            np.array(identities, np.uint64)[run],
            np.array(opens)[run] & is_first,
            np.fromiter(map(xxhash.xxh3_64_intdigest, self._sentences), np.uint64),
            pc.utf8_length(texts),
            np.array(are_pages)[run],
            pa.array(["", *works]).take((run + 1) * is_first),
        ]
        self._save(pa.table(columns, schema=SHARD_SCHEMA), self._characters)
        self._start_shard()
