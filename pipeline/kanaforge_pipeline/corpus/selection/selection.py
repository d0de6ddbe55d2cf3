"""Decides the fate of each sentence of one source. What grows with the source stays on disk."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kanaforge_pipeline.corpus.selection.boilerplate import OCCURRENCE, RepeatFinder
from kanaforge_pipeline.corpus.selection.versions import Work, other_versions
from kanaforge_pipeline.state import Shard
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import read_table

FATES = ("counted", "held_out", "boilerplate", "other_version")
_COUNTED, _HELD_OUT, _BOILERPLATE, _OTHER_VERSION = range(len(FATES))


@dataclass(frozen=True)
class Selected:
    source: str
    sentences: Counter[str] = field(default_factory=Counter)
    """By fate."""
    documents: Counter[str] = field(default_factory=Counter)


def select_source(shards: Sequence[Shard], holdout: float) -> Selected:
    """Write the `selection` file of each shard. A document is held out by its hash."""
    edges = [0, *accumulate(_count_rows(shard.sentences) for shard in shards)]
    with tempfile.TemporaryDirectory(prefix="kanaforge-") as folder:
        fates = np.memmap(Path(folder, "fates"), np.uint8, "w+", shape=edges[-1])
        repeats = RepeatFinder(Path(folder), edges[-1])
        works: list[Work] = []
        held_out_documents = page = 0
        for shard, start in zip(shards, edges, strict=False):
            table = read_table(
                shard.sentences, ["document", "opens_document", "repeat_key", "work"]
            )
            rows = np.arange(start, start + len(table))
            opens = table["opens_document"].to_numpy()
            pages = np.maximum.accumulate(np.where(opens, rows, page))
            is_held_out = table["document"].to_numpy() < holdout * 2.0**64
            fates[rows[is_held_out]] = _HELD_OUT
            held_out_documents += int(np.sum(opens & is_held_out))
            repeats.add(_occurrences(table, pages, rows))
            if works and works[-1].rows.start == page == pages[0]:  # It goes on in this shard.
                works[-1] = works[-1]._replace(rows=range(page, start + np.sum(pages == page)))
            works += _works(table, pages, start)
            page = int(pages[-1])
        for surplus in repeats.surplus_rows():
            fates[surplus] = _BOILERPLATE
        documents = Counter(held_out=held_out_documents)
        for work in other_versions(works):
            documents["other_version"] += 1
            documents["held_out"] -= int(fates[work.rows.start] == _HELD_OUT)
            fates[work.rows.start : work.rows.stop] = _OTHER_VERSION
        sentences: Counter[str] = Counter()
        for shard, (start, end) in zip(shards, pairwise(edges), strict=True):
            sentences += _write_selection(shard.selection, np.array(fates[start:end]))
    return Selected(shards[0].source, sentences, documents)


def _count_rows(path: str) -> int:
    with files.open_file(path) as file:
        return int(pq.read_metadata(file).num_rows)


def _occurrences(
    table: pa.Table, pages: NDArray[np.int64], rows: NDArray[np.int64]
) -> NDArray[np.void]:
    keys = table["repeat_key"].to_numpy()
    columns = (keys, table["document"].to_numpy(), pages, rows)
    return np.rec.fromarrays([column[keys != 0] for column in columns], OCCURRENCE)


def _works(table: pa.Table, pages: NDArray[np.int64], start: int) -> Iterator[Work]:
    for row in np.flatnonzero(pc.not_equal(table["work"], "").to_numpy()).tolist():
        end = int(np.searchsorted(pages, start + row, "right"))
        identity, document = table["work"][row].as_py(), table["document"][row].as_py()
        yield Work(identity, document, range(start + row, start + end))


def _write_selection(path: str, fates: NDArray[np.uint8]) -> Counter[str]:
    table = pa.table({"counted": fates == _COUNTED, "held_out": fates == _HELD_OUT})
    with files.create(path) as file:
        pq.write_table(table, file, compression="zstd")
    return Counter(dict(zip(FATES, np.bincount(fates).tolist(), strict=False)))
