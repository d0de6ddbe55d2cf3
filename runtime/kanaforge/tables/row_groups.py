"""Reads a table by Parquet row group: only those that can match, or all in bounded memory."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kanaforge.model.tables import ModelTables, reading
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.table import Table

Advance = Callable[[int], None]
"""Is told how many more rows have been read."""

_MAX_THREADS = 3  # each holds a row group, of up to 70 MB


@dataclass(frozen=True, eq=False)
class RowGroup:
    path: Path
    source: Path | pa.Buffer
    number: int
    rows: int
    bounds: Mapping[str, tuple[Any, Any]]
    """The least and the greatest value of each column that has statistics."""

    def may_hold(self, column: str, sorted_values: Sequence[Any]) -> bool:
        if column not in self.bounds:
            return True
        least, greatest = self.bounds[column]
        first = bisect_left(sorted_values, least)
        return first < len(sorted_values) and sorted_values[first] <= greatest

    def read(self, columns: Sequence[str], encoded: Sequence[str] = ()) -> pa.Table:
        """The `encoded` text columns come as dictionary arrays, which is several times quicker."""
        with reading(self.path):
            file = pq.ParquetFile(self.source, read_dictionary=encoded)
            return file.read_row_group(self.number, columns, use_threads=False)


def row_groups(tables: ModelTables, table: Table) -> list[RowGroup]:
    names = table.schema(tables.manifest.sources).names
    groups = []
    for path, metadata in tables.footers(table).items():
        if metadata.schema.to_arrow_schema().names != names:
            raise ModelError(f"{path} is damaged: it lacks the columns of {table.name}")
        for number in range(metadata.num_row_groups):
            group = metadata.row_group(number)
            statistics = {
                name: group.column(names.index(name)).statistics for name in table.sorted_by
            }
            bounds = {
                name: (known.min, known.max)
                for name, known in statistics.items()
                if known is not None and known.has_min_max
            }
            if group.num_rows:
                groups.append(RowGroup(path, tables.checked(path), number, group.num_rows, bounds))
    return groups


def rows_where(
    groups: Sequence[RowGroup], equal: Mapping[str, Any], columns: Sequence[str]
) -> pa.Table | None:
    """The rows whose columns have the given values, or None if there are none."""
    parts = []
    for group in groups:
        if all(group.may_hold(name, [value]) for name, value in equal.items()):
            part = group.read(list(dict.fromkeys([*equal, *columns])))
            for name, value in equal.items():
                part = part.filter(pc.equal(part[name], value))
            if len(part):
                parts.append(part.select(columns))
    return pa.concat_tables(parts) if parts else None


def scan[Result](
    groups: Sequence[RowGroup], work: Callable[[RowGroup], Result], advance: Advance | None = None
) -> Iterator[Result]:
    """Do `work` on a few threads, and give the results in order."""
    with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as threads:
        for group, result in zip(groups, threads.map(work, groups), strict=True):
            if advance:
                advance(group.rows)
            yield result


def map_words(
    encoded: pa.ChunkedArray, function: Callable[[pa.StringArray], NDArray[Any]]
) -> NDArray[Any]:
    """Apply `function` to a dictionary-encoded column, once for each distinct word."""
    return np.concatenate(
        [function(chunk.dictionary)[chunk.indices.to_numpy()] for chunk in encoded.chunks]
    )
