"""The tables to `index.bin`, by the runtime's own code.

The word n-grams grow with the corpus, so they are dealt out by their first word, and each branch
of their trie is packed by a task of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from kanaforge.index.derive import derive_sequences, derive_words
from kanaforge.index.file import serialize_index
from kanaforge.index.format import Index
from kanaforge.index.ngrams import Branch, join_branches, pack_branch, pack_unigrams
from kanaforge.index.pruning.budget import prune_index
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage import arrays, files
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_file
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import COSTS

TASK_NGRAMS = 5_000_000


@dataclass(frozen=True)
class CostFiles:
    number: int
    order: int
    paths: tuple[str, ...]
    bounds: tuple[int, ...]
    """The first word of each branch, and the end of the vocabulary."""


@dataclass(frozen=True, order=True)
class DealtCosts:
    order: int
    path: str
    """A file of cost rows, by branch."""


@dataclass(frozen=True)
class BranchToPack:
    number: int
    first_words: range
    dealt: tuple[DealtCosts, ...]


@dataclass(frozen=True, order=True)
class PackedBranch:
    number: int
    path: str


@dataclass(frozen=True)
class IndexPart:
    path: str
    """A file of some of the index's arrays."""
    settings: dict[str, Any]


def list_cost_files(job: Job, costs: list[WrittenFile]) -> list[CostFiles]:
    bounds = _branch_bounds(job, costs)
    listed: list[CostFiles] = []
    for order in range(2, job.settings.order + 1):
        own = sorted((file.path, file.rows) for file in costs if file.table == COSTS[order].name)
        tasks = np.cumsum([rows for _, rows in own]) // TASK_NGRAMS
        for task in np.unique(tasks):
            paths = tuple(own[row][0] for row in np.flatnonzero(tasks == task))
            listed.append(CostFiles(len(listed), order, paths, bounds))
    return listed


def deal_costs(job: Job, task: CostFiles) -> DealtCosts:
    table = pa.concat_tables(read_table(files.join(job.folder, path)) for path in task.paths)
    branch_of_word = np.repeat(np.arange(len(task.bounds) - 1), np.diff(task.bounds))
    groups = arrays.split_rows(table, branch_of_word.take(table["id1"]), len(task.bounds) - 1)
    arrays.write_row_groups(path := job.scratch_file(f"index/costs-{task.number}.arrow"), groups)
    return DealtCosts(task.order, path)


def list_branches(
    job: Job, costs: list[WrittenFile], dealt: list[DealtCosts]
) -> list[BranchToPack]:
    ranges = enumerate(pairwise(_branch_bounds(job, costs)))
    return [BranchToPack(number, range(*ends), tuple(sorted(dealt))) for number, ends in ranges]


def pack_ngrams(job: Job, task: BranchToPack) -> PackedBranch:
    orders = (
        arrays.gather_row_groups([each.path for each in own], task.number)
        for _, own in groupby(task.dealt, lambda each: each.order)
    )
    branch = pack_branch(task.first_words, orders)
    by_order: list[dict[str, Any]] = [
        dict(zip(Branch._fields, own, strict=True)) for own in zip(*branch, strict=True)
    ]
    arrays.write_groups(path := job.scratch_file(f"index/branch-{task.number}.arrow"), by_order)
    return PackedBranch(task.number, path)


def join_ngrams(job: Job, packed: list[PackedBranch]) -> IndexPart:
    branches = []
    for each in sorted(packed):
        orders = [arrays.read_group(each.path, n) for n in range(max(job.settings.order - 1, 1))]
        branches.append(Branch(*([order[name] for order in orders] for name in Branch._fields)))
    unigrams = read_table(files.join(job.folder, COSTS[1].file()))
    joined = join_branches(pack_unigrams(len(unigrams) - 1, unigrams), branches)
    return _write_part(job, "ngrams", joined.named("words"), {})


def pack_words(job: Job, tables: list[WrittenFile]) -> IndexPart:
    return _write_part(job, "words", *derive_words(partial(_read_parts, job.folder, tables)))


def pack_sequences(job: Job, tables: list[WrittenFile]) -> IndexPart:
    packed = derive_sequences(partial(_read_parts, job.folder, tables))
    return _write_part(job, "sequences", packed, {})


def write_index(job: Job, parts: list[IndexPart]) -> WrittenFile:
    index = Index.from_arrays(
        {name: array for part in parts for name, array in arrays.read_group(part.path).items()},
        {name: value for part in parts for name, value in part.settings.items()},
    )
    return write_file(job.folder, layout.INDEX, serialize_index(_within_limit(job, index)))


def _within_limit(job: Job, index: Index) -> Index:
    try:
        return prune_index(index, job.settings.max_index_mb)
    except InputError as error:
        raise InputError(f"max_index_mb: {error}") from error


def _branch_bounds(job: Job, costs: Sequence[WrittenFile]) -> tuple[int, ...]:
    """A word begins about as many kept n-grams as its count is high."""
    names = {table.name for table in COSTS.values()}
    branches = sum(file.rows for file in costs if file.table in names) // TASK_NGRAMS + 1
    totals = np.cumsum(load_vocabulary(job.folder).column("count"))
    starts = np.searchsorted(totals, np.arange(branches) * totals[-1] // branches)
    return *np.unique(starts).tolist(), len(totals)


def _write_part(job: Job, name: str, packed: arrays.Arrays, settings: dict[str, Any]) -> IndexPart:
    arrays.write_groups(path := job.scratch_file(f"index/{name}.arrow"), [packed])
    return IndexPart(path, settings)


def _read_parts(
    folder: str, written: Sequence[WrittenFile], table: Table, columns: Sequence[str] | None
) -> Iterator[pa.Table]:
    for path in sorted(file.path for file in written if file.table == table.name):
        yield read_table(files.join(folder, path), columns)
