"""Decompresses by a file's first bytes, and never passes over a part that is missing or damaged."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, Literal

import zstandard

from kanaforge_pipeline.corpus.sources.bzip2 import read_blocks

Compression = Literal["none", "bz2", "gzip", "xz", "zstd", "zip"]

DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError, zipfile.BadZipFile)
"""What the decompressors raise."""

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
) -> Iterator[tuple[bool, bytes]]:
    """The content from `start` to the file's end. Each chunk is flagged if it lies before `end`.

    Only bzip2 and uncompressed files can be entered in the middle. The others are decompressed
    from their beginning, which is still many times quicker than cleaning.
    """
    if compression == "bz2":
        for offset, content in read_blocks(file, start):
            yield end is None or offset < end, content
    elif compression == "none":
        file.seek(start)
        while end and start < end and (content := file.read(min(_CHUNK_BYTES, end - start))):
            start += len(content)
            yield True, content
        while content := file.read(_CHUNK_BYTES):
            yield end is None, content
    else:
        for offset, content in _read_frames(file, compression):
            if offset >= start:
                yield end is None or offset < end, content


def _read_frames(file: IO[bytes], compression: Compression) -> Iterator[tuple[int, bytes]]:
    """The libraries' file readers take a cut frame for whole, or a damaged one for padding."""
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
