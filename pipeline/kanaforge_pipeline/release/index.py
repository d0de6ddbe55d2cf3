"""The tables to `index.bin`, by the runtime's own code. Two tasks derive a half each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from kanaforge.index.derive import derive_ngrams, derive_words
from kanaforge.index.file import serialize_index
from kanaforge.index.format import Index
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_file
from kanaforge_schemas import layout
from kanaforge_schemas.table import Table


@dataclass(frozen=True)
class IndexPart:
    path: str
    """A file of some of the index's arrays."""
    settings: dict[str, Any]


def pack_words(job: Job, tables: list[WrittenFile]) -> IndexPart:
    arrays, settings = derive_words(partial(_read_parts, job.folder, tables))
    write_groups(path := job.scratch_file("index/words.arrow"), [arrays])
    return IndexPart(path, settings)


def pack_ngrams(job: Job, tables: list[WrittenFile]) -> IndexPart:
    arrays = derive_ngrams(partial(_read_parts, job.folder, tables), job.settings.order)
    write_groups(path := job.scratch_file("index/ngrams.arrow"), [arrays])
    return IndexPart(path, {})


def write_index(job: Job, words: IndexPart, ngrams: IndexPart) -> WrittenFile:
    index = Index.from_arrays({**read_group(words.path), **read_group(ngrams.path)}, words.settings)
    return write_file(job.folder, layout.INDEX, serialize_index(index))


def _read_parts(
    folder: str, written: Sequence[WrittenFile], table: Table, columns: Sequence[str] | None
) -> Iterator[pa.Table]:
    for path in sorted(file.path for file in written if file.table == table.name):
        yield read_table(files.join(folder, path), columns)
