"""Opens a span of a file, through archives and compression, and reads its records."""

import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import IO

from kanaforge_pipeline.corpus.formats.detection import RECORD_MARKS, detect_format, read_format
from kanaforge_pipeline.corpus.sources.compression import (
    DAMAGE,
    Compression,
    compression_of,
    read_chunks,
)
from kanaforge_pipeline.corpus.sources.decoding import Text, check_encoding, encoding_of
from kanaforge_pipeline.corpus.sources.inputs import check_unchanged
from kanaforge_pipeline.corpus.sources.names import is_hidden, is_named_json, is_text_of
from kanaforge_pipeline.corpus.sources.pieces import Span
from kanaforge_pipeline.corpus.sources.ranges import RecordRange
from kanaforge_pipeline.corpus.sources.records import CutShort, Outcome, Skipped, Unreadable
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

_HEAD_BYTES = 1 << 13
_MAX_NESTED_ARCHIVES = 2


class SpanReader:
    """Iterates over what the span's records yield."""

    def __init__(self, span: Span) -> None:
        self._span = span
        self._source = span.file.source
        self._members: list[str] = []
        self.lines = 0
        """How many lines the span had. In an archive, each member counts its own."""

    @property
    def member(self) -> str:
        """The file in the archive that is being read."""
        return "/".join(self._members)

    def __iter__(self) -> Iterator[Outcome]:
        span = self._span
        end = span.end if span.end < span.file.size else None
        try:
            with files.open_file(span.file.path) as file:
                yield from self._read_file(file, span.file.path, span.start, end)
        except (Unreadable, *DAMAGE) as error:
            place = ", ".join(filter(None, [span.file.path, self.member]))
            raise InputError(f"{place}: {_describe(error)}") from error
        check_unchanged(span.file)

    def _read_file(
        self, file: IO[bytes], name: str, start: int = 0, end: int | None = None
    ) -> Iterator[Outcome]:
        compression = compression_of(file)
        if compression == "zip":
            return self._read_archive(file, start, end)
        return self._read_text(file, name, compression, start, end)

    def _read_archive(self, file: IO[bytes], start: int, end: int | None) -> Iterator[Outcome]:
        if len(self._members) >= _MAX_NESTED_ARCHIVES:
            raise Unreadable(f"archives are nested more than {_MAX_NESTED_ARCHIVES} deep")
        archive = zipfile.ZipFile(file)
        for info in archive.infolist():
            is_inside = start <= info.header_offset and (end is None or info.header_offset < end)
            if not is_inside or info.is_dir() or is_hidden(info.filename):
                continue
            if not is_text_of(self._source.kind, info.filename):
                yield Skipped("not_text")
                continue
            self._members.append(info.filename)
            try:
                member = archive.open(info)
            except RuntimeError as error:
                raise Unreadable("is encrypted, or packed by an unknown method") from error
            yield from self._read_file(member, info.filename)
            self._members.pop()
        self.lines = 0

    def _read_text(
        self, file: IO[bytes], name: str, compression: Compression, start: int, end: int | None
    ) -> Iterator[Outcome]:
        encoding = encoding_of(self._source)
        head, chunks = _peek(read_chunks(file, compression, 0, end))
        check_encoding(head, encoding)
        opening = next(iter(Text([head], encoding)))
        form = detect_format(opening, self._source, is_named_json(name))
        if start:
            chunks = read_chunks(file, compression, start, end)
        records = RecordRange(chunks, RECORD_MARKS.get(form, b"\n"), is_first=start == 0)
        text = Text(records, encoding)
        try:
            yield from read_format(form, text, self._source)
        except CutShort:
            if records.reaches_end:
                raise
        self.lines = text.lines


def _peek(chunks: Iterator[tuple[bool, bytes]]) -> tuple[bytes, Iterator[tuple[bool, bytes]]]:
    """The first bytes, and the chunks as they were."""
    taken, head = [], b""
    for chunk in chunks:
        taken.append(chunk)
        head += chunk[1][:_HEAD_BYTES]
        if len(head) >= _HEAD_BYTES:
            break
    return head[:_HEAD_BYTES], chain(taken, chunks)


def _describe(error: BaseException) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    return f"is cut short or corrupt: {error}"
