"""Writes the tables that `kanaforge_schemas` declares."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from numpy.typing import NDArray

from kanaforge_pipeline.storage import files
from kanaforge_schemas.table import Table

ROW_GROUP_ROWS = 1 << 17

Columns = Mapping[str, Any]


@dataclass(frozen=True)
class WrittenFile:
    """One file of a model, as the manifest lists it."""

    path: str
    size: int
    checksum: str
    table: str = ""
    rows: int = 0


def write_file(
    folder: str, path: str, content: bytes | memoryview, table: str = "", rows: int = 0
) -> WrittenFile:
    files.write_bytes(files.join(folder, path), content)
    return WrittenFile(path, len(content), xxhash.xxh3_64_hexdigest(content), table, rows)


def write_table(
    folder: str, table: Table, columns: Columns, part: int = 0, sources: Sequence[str] = ()
) -> WrittenFile:
    """Write one file of a table under a version's folder."""
    return write_batches(folder, table, [columns], part, sources)


def write_batches(
    folder: str,
    table: Table,
    batches: Iterable[Columns],
    part: int = 0,
    sources: Sequence[str] = (),
    row_group_rows: int = ROW_GROUP_ROWS,
) -> WrittenFile:
    """Like `write_table`, from one or more batches. A text column may be a dictionary array."""
    schema = table.schema(sources)
    sink, writer, rows = pa.BufferOutputStream(), None, 0
    for columns in batches:
        arrays = [_as_array(columns[field.name], field.type) for field in schema]
        batch = pa.table(arrays, names=schema.names)
        writer = writer or _open_writer(sink, table, schema, batch.schema)
        writer.write_table(batch, row_group_size=row_group_rows)
        rows += len(batch)
    (writer or _open_writer(sink, table, schema, schema)).close()
    return write_file(folder, table.file(part), memoryview(sink.getvalue()), table.name, rows)


def columns_of(table: pa.Table) -> Columns:
    return dict(zip(table.column_names, table.columns, strict=True))


def count_columns(sources: Sequence[str], counts: NDArray[np.int64]) -> Columns:
    """The `count` and `count_<source>` columns, given a row of counts for each source."""
    by_source = {f"count_{source}": row for source, row in zip(sources, counts, strict=True)}
    return {"count": counts.sum(axis=0), **by_source}


def read_table(path: str, columns: Sequence[str] | None = None) -> pa.Table:
    with files.open_file(path) as file:
        return pq.ParquetFile(file).read(columns, use_threads=False)


def _as_array(values: Any, kind: pa.DataType) -> pa.Array | pa.ChunkedArray:
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        return pa.array(values, kind)
    return values if pa.types.is_dictionary(values.type) else values.cast(kind)


def _open_writer(
    sink: pa.NativeFile, table: Table, declared: pa.Schema, given: pa.Schema
) -> pq.ParquetWriter:
    # Arrow finds the statistics of a dictionary array anew for each batch and page.
    is_encoded = any(pa.types.is_dictionary(given.field(name).type) for name in table.statistics)
    writer = pq.ParquetWriter(
        sink,
        given,
        compression="zstd",
        compression_level=1,
        use_dictionary=[
            field.name for field in declared if field.type == pa.string() and field.name != "text"
        ],
        write_statistics=list(table.statistics),
        write_batch_size=ROW_GROUP_ROWS if is_encoded else None,
        max_rows_per_page=ROW_GROUP_ROWS,
        store_schema=False,
    )
    # Dictionary arrays are quicker to write, but readers should get the declared types. The
    # descriptions are repeated under plain keys for readers that do not decode Arrow's schema.
    writer.add_key_value_metadata(
        {
            "ARROW:schema": base64.b64encode(declared.serialize()),
            "description": table.description,
            **{f"description.{field.name}": field.metadata[b"description"] for field in declared},
        }
    )
    return writer
