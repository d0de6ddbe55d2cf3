"""Looks at the beginning of a file to learn how it is packed, encoded and laid out."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from kanaforge_pipeline.corpus.formats.detection import (
    Format,
    check_kind,
    detect_format,
    other_kind,
)
from kanaforge_pipeline.corpus.formats.records import Unreadable
from kanaforge_pipeline.corpus.sources.compression import (
    DAMAGE,
    Compression,
    compression_of,
    read_chunks,
)
from kanaforge_pipeline.corpus.sources.decoding import DecodedText, check_encoding, encoding_of
from kanaforge_pipeline.settings import Source
from kanaforge_schemas.errors import InputError

_HEAD_BYTES = 1 << 13
_PARQUET = re.compile(rb"PAR1[\0-\x1f]")
_OFFICE_MEMBERS = {"[Content_Types].xml": "Microsoft Office", "mimetype": "OpenDocument and EPUB"}


@dataclass(frozen=True)
class FileKind:
    compression: Compression
    encoding: str = ""
    form: Format | None = None
    """None for an archive, whose members each have their own."""


def probe(file: IO[bytes], name: str, source: Source) -> FileKind:
    compression = compression_of(file)
    if compression == "zip":
        check_kind(name, b"", source)
        return FileKind(compression)
    head = b""
    for _, chunk in read_chunks(file, compression):
        if len(head := head + chunk[:_HEAD_BYTES]) >= _HEAD_BYTES:
            break
    if _PARQUET.match(head) and source.kind in ("text", "wikipedia"):
        if compression != "none":
            raise Unreadable(f"is Parquet inside {compression}; decompress it first")
        return FileKind(compression, form="parquet")
    head = head[:_HEAD_BYTES]
    check_kind(name, head, source)
    encoding = encoding_of(source, head)
    check_encoding(head, encoding)
    opening = next(iter(DecodedText([head], encoding)))
    return FileKind(compression, encoding, detect_format(name, opening, source))


def open_archive(file: IO[bytes]) -> zipfile.ZipFile:
    """Documents of office programs are zip archives too, full of XML."""
    archive = zipfile.ZipFile(file)
    for member, kind in _OFFICE_MEMBERS.items():
        if member in archive.NameToInfo:
            raise other_kind(kind)
    return archive


@contextmanager
def naming_faults(*place: str) -> Iterator[None]:
    """Turns what is wrong with a file into an `InputError` that names it."""
    try:
        yield
    except (Unreadable, *DAMAGE) as error:
        raise InputError(f"{', '.join(place)}: {_describe(error)}") from error


def _describe(error: BaseException) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    return f"is cut short or corrupt: {error}"
