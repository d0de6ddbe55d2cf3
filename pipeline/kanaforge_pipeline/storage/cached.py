"""Parquet files that a later build may reuse, and so must be able to find damaged."""

import os
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from kanaforge_pipeline.storage import files
from kanaforge_schemas.layout import user_cache

_KEPT_TABLES = 6


def write_cached(path: str, table: pa.Table) -> None:
    with files.create(path) as file:
        pq.write_table(
            table,
            file,
            compression="zstd",
            use_dictionary=["pos"],
            write_statistics=False,
            write_page_checksum=True,
        )


def is_whole(path: str) -> bool:
    """Whether `write_cached` left a file here that is still sound."""
    if not files.exists(path):
        return False
    content = pa.BufferReader(files.read_bytes(path))
    try:
        pq.ParquetFile(content, page_checksum_verification=True).read(use_threads=False)
    except OSError, ValueError, pa.ArrowException:
        return False
    return True


def kept_on_this_machine(name: str, make: Callable[[], pa.Table]) -> pa.Table:
    """A table that depends on no corpus, from the user's cache folder if that can be used."""
    path = user_cache() / name
    with suppress(OSError, ValueError, pa.ArrowException):
        return pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
    table = make()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_cached(str(path), table)
        for old in sorted(path.parent.glob("*.parquet"), key=os.path.getmtime)[:-_KEPT_TABLES]:
            old.unlink()
    return table
