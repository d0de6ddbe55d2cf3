"""The tables to `index.bin`, by the runtime's own code. Two tasks derive a half each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from kanaforge.index.derive import ReadParts, derive_ngrams, derive_words
from kanaforge.index.file import serialize_index
from kanaforge.index.format import Index
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_file
from kanaforge_schemas import layout
from kanaforge_schemas.table import Table


def plan(state: BuildState) -> list[Task]:
    parts = partial(_read_parts, state.job.folder, state.written)
    return [partial(derive, state.job, parts) for derive in (_derive_words, _derive_ngrams)]


def collect(state: BuildState, results: list[dict[str, Any]]) -> BuildState:
    job = state.job
    arrays = {**read_group(_half_path(job, "words")), **read_group(_half_path(job, "ngrams"))}
    written = write_file(
        job.folder, layout.INDEX, serialize_index(Index.from_arrays(arrays, results[0]))
    )
    return replace(state, written=(*state.written, written))


def _derive_words(job: Job, parts: ReadParts) -> dict[str, Any]:
    arrays, settings = derive_words(parts)
    write_groups(_half_path(job, "words"), [arrays])
    return settings


def _derive_ngrams(job: Job, parts: ReadParts) -> None:
    write_groups(_half_path(job, "ngrams"), [derive_ngrams(parts, job.settings.order)])


def _half_path(job: Job, half: str) -> str:
    return files.join(job.scratch, f"index-{half}.arrow")


def _read_parts(
    folder: str, written: Sequence[WrittenFile], table: Table, columns: Sequence[str] | None
) -> Iterator[pa.Table]:
    for path in sorted(file.path for file in written if file.table == table.name):
        yield read_table(files.join(folder, path), columns)
