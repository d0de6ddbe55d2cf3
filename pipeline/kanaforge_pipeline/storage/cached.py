"""Parquet files that a later build may reuse, and so must be able to find damaged."""

import pyarrow as pa
import pyarrow.parquet as pq

from kanaforge_pipeline.storage import files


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
