"""Scratch files of rows or arrays, in groups that can be read one at a time."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge_pipeline.storage import files

Arrays = Mapping[str, NDArray[Any]]


def write_row_groups(path: str, groups: Iterable[pa.RecordBatch]) -> None:
    """Every group has the same columns. What goes over a network is compressed."""
    codec = None if files.is_local(path) else "zstd"
    options = pa.ipc.IpcWriteOptions(compression=codec, use_threads=False)
    with files.create(path) as file:
        writer = None
        for rows in groups:
            writer = writer or pa.ipc.new_file(file, rows.schema, options=options)
            writer.write_batch(rows)
        if writer:
            writer.close()


def read_row_group(path: str, group: int = 0) -> pa.RecordBatch:
    with pa.OSFile(path) if files.is_local(path) else files.open_file(path) as file:
        return pa.ipc.open_file(file).get_batch(group)


def gather_row_groups(paths: Sequence[str], group: int) -> list[pa.RecordBatch]:
    """The same group of each file. A bucket's answers are awaited side by side."""
    if all(map(files.is_local, paths)):
        return [read_row_group(path, group) for path in paths]
    with ThreadPoolExecutor(files.PARALLEL_REQUESTS) as threads:
        return list(threads.map(partial(read_row_group, group=group), paths))


def split_rows(table: pa.Table, groups: NDArray[Any], count: int) -> list[pa.RecordBatch]:
    """The rows of each group from 0 to `count`, in their order."""
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")
    columns = [column.combine_chunks().take(order) for column in table.columns]
    rows = pa.record_batch(columns, names=table.column_names)
    sizes = np.bincount(groups.astype(np.int64), minlength=count)
    return [rows[end - size : end] for size, end in zip(sizes, np.cumsum(sizes), strict=True)]


def write_groups(path: str, groups: Iterable[Arrays]) -> None:
    """For arrays of unequal lengths. One of several dimensions is flattened."""
    rows = ({name: _as_one_row(array) for name, array in group.items()} for group in groups)
    write_row_groups(path, map(pa.record_batch, rows))


def read_group(path: str, group: int = 0) -> Arrays:
    rows = read_row_group(path, group)
    return {name: rows[name].values.to_numpy() for name in rows.schema.names}


def _as_one_row(array: NDArray[Any]) -> pa.Array:
    return pa.LargeListArray.from_arrays(np.array([0, array.size]), array.ravel())
