"""Opens a span of a file, through archives and compression, and reads its records."""

from collections.abc import Iterator
from typing import IO

from kanaforge_pipeline.corpus.formats.detection import (
    PARSED_FROM_THE_START,
    RECORD_MARKS,
    read_format,
)
from kanaforge_pipeline.corpus.formats.fields import TextField
from kanaforge_pipeline.corpus.formats.parquet import read_parquet
from kanaforge_pipeline.corpus.formats.records import CutShort, Outcome, Skipped, Unreadable
from kanaforge_pipeline.corpus.sources.compression import read_chunks
from kanaforge_pipeline.corpus.sources.decoding import DecodedText
from kanaforge_pipeline.corpus.sources.inputs import check_unchanged
from kanaforge_pipeline.corpus.sources.names import is_hidden, is_text_of
from kanaforge_pipeline.corpus.sources.pieces import Span
from kanaforge_pipeline.corpus.sources.probing import FileKind, naming_faults, open_archive, probe
from kanaforge_pipeline.corpus.sources.ranges import ParsedRange, RecordRange
from kanaforge_pipeline.storage import files

_MAX_NESTED_ARCHIVES = 2


class SpanReader:
    """Iterates over what the span's records yield."""

    def __init__(self, span: Span) -> None:
        self._span = span
        self._source = span.file.source
        self._members: list[str] = []
        self.lines = 0
        """What to add to the next span's line numbers: 0 if it counts from the file's start."""

    @property
    def member(self) -> str:
        """The file in the archive that is being read."""
        return "/".join(self._members)

    def __iter__(self) -> Iterator[Outcome]:
        span = self._span
        end = span.end if span.end < span.file.size else None
        with naming_faults(span.file.path), files.open_file(span.file.path) as file:
            yield from self._read_file(file, span.file.path, span.start, end)
        check_unchanged(span.file)

    def _read_file(
        self, file: IO[bytes], name: str, start: int = 0, end: int | None = None
    ) -> Iterator[Outcome]:
        kind = probe(file, name, self._source)
        if kind.form is None:
            return self._read_archive(file, start, end)
        if kind.form == "parquet" and not kind.encoding:
            size = self._span.file.size
            return read_parquet(file, TextField(self._source), start / size, (end or size) / size)
        if kind.form in PARSED_FROM_THE_START:
            parsed = ParsedRange(read_chunks(file, kind.compression), start, end)
            text = DecodedText(parsed, kind.encoding)
            return read_format(kind.form, text, self._source, parsed.own)
        return self._read_records(file, kind, start, end)

    def _read_archive(self, file: IO[bytes], start: int, end: int | None) -> Iterator[Outcome]:
        if len(self._members) >= _MAX_NESTED_ARCHIVES:
            raise Unreadable(f"archives are nested more than {_MAX_NESTED_ARCHIVES} deep")
        archive = open_archive(file)
        for info in archive.infolist():
            is_inside = start <= info.header_offset and (end is None or info.header_offset < end)
            if not is_inside or info.is_dir() or is_hidden(info.filename):
                continue
            if not is_text_of(self._source.kind, info.filename):
                yield Skipped("not_text")
                continue
            self._members.append(info.filename)
            with naming_faults(self._span.file.path, self.member):
                try:
                    member = archive.open(info)
                except RuntimeError as error:
                    raise Unreadable("is encrypted, or packed by an unknown method") from error
                yield from self._read_file(member, info.filename)
            self._members.pop()
        self.lines = 0

    def _read_records(
        self, file: IO[bytes], kind: FileKind, start: int, end: int | None
    ) -> Iterator[Outcome]:
        assert kind.form
        chunks = read_chunks(file, kind.compression, start, end)
        records = RecordRange(chunks, RECORD_MARKS.get(kind.form, b"\n"), start, end)
        text = DecodedText(records, kind.encoding)
        try:
            yield from read_format(kind.form, text, self._source)
        except CutShort:
            if records.reaches_end:
                raise
        self.lines = text.lines
