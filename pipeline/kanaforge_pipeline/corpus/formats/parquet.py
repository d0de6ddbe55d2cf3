"""Parquet files. Only the text's column is read, a batch of rows at a time."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from kanaforge_pipeline.corpus.formats.fields import TextField, find_column, no_such_column
from kanaforge_pipeline.corpus.formats.records import Outcome, Unreadable

_BATCH_ROWS = 1024
_BUFFER_BYTES = 1 << 20
_ABOUT_THE_TEXT = ("title", "path", "namespace")


def count_row_groups(file: IO[bytes]) -> int:
    return int(pq.read_metadata(file).num_row_groups)


def read_parquet(
    file: IO[bytes], field: TextField, start: float = 0, end: float = 1
) -> Iterator[Outcome]:
    """The rows from one fraction of the file's rows to another."""
    table = pq.ParquetFile(
        file, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
    )
    column, key = _text_column(table.schema_arrow, field)
    columns = [column, *(set(_ABOUT_THE_TEXT) & set(table.schema_arrow.names) - {column, key})]
    metadata = table.metadata
    first, last = (round(share * metadata.num_rows) for share in (start, end))
    sizes = (metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))
    for group, (row, stop) in enumerate(pairwise(accumulate(sizes, initial=0))):
        if stop <= first or last <= row:
            continue
        for batch in table.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False):
            skipped = max(0, first - row)
            wanted = _as_text(batch.slice(0, last - row)[skipped:], column, key)
            for number, record in enumerate(wanted.to_pylist(), row + skipped + 1):
                yield from field.documents(record, number)
            if (row := row + len(batch)) >= last:
                return


def _text_column(schema: pa.Schema, field: TextField) -> tuple[str, str]:
    """The column's name, and the key under which `field` looks for it."""
    for key in (field.name, *field.path[:1]):
        at = find_column(key, schema.names)
        if at is None and key.isdecimal() and 1 <= int(key) <= len(schema):
            at = int(key) - 1
        if at is not None:
            name, kind = schema.names[at], schema.types[at]
            if pa.types.is_primitive(kind) and not pa.types.is_null(kind):
                raise Unreadable(f'its column "{name}" holds {kind}, not text; see --text-field')
            return name, key
    raise no_such_column(field.name, schema.names)


def _as_text(batch: pa.RecordBatch, column: str, key: str) -> pa.RecordBatch:
    """Some writers store text as bytes."""
    texts = batch[column]
    if pa.types.is_binary(texts.type) or pa.types.is_large_binary(texts.type):
        texts = texts.cast(pa.large_string())
    return batch.drop_columns([column]).append_column(key, texts)
