"""Decompresses by a file's first bytes, and never passes over a part that is missing or damaged."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, Literal

import pyarrow as pa
import zstandard

from kanaforge_pipeline.corpus.sources.bzip2 import read_blocks

Compression = Literal["none", "bz2", "gzip", "xz", "zstd", "zip"]

DAMAGE = (
    *(EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError, zipfile.BadZipFile),
    *(pa.ArrowException, UnicodeDecodeError),
)
"""What the decompressors and the Parquet reader raise."""

_CHUNK_BYTES = 1 << 18
_COMPRESSED_CHUNK_BYTES = 1 << 13  # Small, because it may expand thousands of times.
_SIGNATURES: dict[Compression, bytes] = {
    "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "gzip": rb"\x1f\x8b",
    "xz": rb"\xfd7zXZ",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
}
_DECOMPRESSORS: dict[Compression, Callable[[], Any]] = {
    "gzip": lambda: zlib.decompressobj(16 + zlib.MAX_WBITS),
    "xz": lzma.LZMADecompressor,
    "zstd": lambda: zstandard.ZstdDecompressor().decompressobj(),
}


def compression_of(file: IO[bytes]) -> Compression:
    file.seek(0)
    head = file.read(10)
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head)), "none")


def read_chunks(
    file: IO[bytes], compression: Compression, start: int = 0, end: int | None = None
) -> Iterator[tuple[int, bytes]]:
    """The content from `start` to the file's end. Each chunk comes with its offset in the file.

    Only bzip2 and uncompressed files can be entered in the middle. The others are decompressed
    from their beginning, which is still many times quicker than cleaning. No chunk of an
    uncompressed file crosses `end`.
    """
    if compression == "bz2":
        yield from read_blocks(file, start)
    elif compression == "none":
        file.seek(start)
        while content := file.read(min(_CHUNK_BYTES, max(0, (end or 0) - start) or _CHUNK_BYTES)):
            yield start, content
            start += len(content)
    else:
        for offset, content in _read_frames(file, compression):
            if offset >= start:
                yield offset, content


def _read_frames(file: IO[bytes], compression: Compression) -> Iterator[tuple[int, bytes]]:
    """Not the libraries' file readers: they do not report a frame that is cut short."""
    frame = _DECOMPRESSORS[compression]()
    offset = file.seek(0)
    while data := file.read(_COMPRESSED_CHUNK_BYTES):
        while data:
            if frame.eof:
                frame = _DECOMPRESSORS[compression]()
            yield offset, frame.decompress(data)
            data = frame.unused_data
        offset += _COMPRESSED_CHUNK_BYTES
    if not frame.eof:
        raise EOFError(f"the {compression} data ends before its end mark")
