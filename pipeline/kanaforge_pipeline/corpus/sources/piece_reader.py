"""Reads and cleans one piece of the input into the cache, in bounded memory."""

from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from kanaforge_pipeline.corpus.cleaning.cleaner import Cleaner
from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.detection import (
    PARSED_FROM_THE_START,
    RECORD_MARKS,
    read_format,
)
from kanaforge_pipeline.corpus.formats.fields import TextField
from kanaforge_pipeline.corpus.formats.parquet import read_parquet
from kanaforge_pipeline.corpus.formats.records import (
    CutShort,
    Outcome,
    Rejected,
    Skipped,
    Unreadable,
)
from kanaforge_pipeline.corpus.sources.cache import CleanedPiece, SentenceCache
from kanaforge_pipeline.corpus.sources.compression import read_chunks
from kanaforge_pipeline.corpus.sources.decoding import DecodedText
from kanaforge_pipeline.corpus.sources.inputs import check_unchanged
from kanaforge_pipeline.corpus.sources.names import is_hidden, is_text_of
from kanaforge_pipeline.corpus.sources.pieces import FileRange, Piece
from kanaforge_pipeline.corpus.sources.probing import FileKind, naming_faults, open_archive, probe
from kanaforge_pipeline.corpus.sources.ranges import ParsedRange, RecordRange
from kanaforge_pipeline.corpus.sources.shards import ShardWriter
from kanaforge_pipeline.settings import TokenizerName
from kanaforge_pipeline.storage import files

_MAX_NESTED_ARCHIVES = 2
_MAX_PENDING_ROWS = 100_000
_EXCERPT_CHARACTERS = 200


class PieceReader:
    def __init__(self, piece: Piece, tokenizer: TokenizerName, cache: SentenceCache) -> None:
        self._piece = piece
        self._tokenizer = tokenizer
        self._cache = cache
        self._cleaner = Cleaner(tokenizer)
        self._shards = ShardWriter(self._save_shard)
        self._rejected: list[dict[str, Any]] = []
        self._fate_counts: Counter[str] = Counter()
        self._entry = CleanedPiece()

    def read(self) -> CleanedPiece:
        for number, part in enumerate(self._piece.ranges):
            reader = RangeReader(part)
            for outcome in reader:
                match outcome:
                    case Document():
                        self._add(outcome)
                    case Skipped(reason):
                        self._fate_counts[f"documents.{reason}"] += 1
                    case Rejected():
                        self._reject(outcome, number, reader.member)
            self._entry.lines = reader.lines
        self._shards.flush()
        self._save_glosses()
        self._save_rejected()
        self._fate_counts.update(
            {f"sentences.{why}": n for why, n in self._cleaner.dropped.items()}
        )
        self._entry.fate_counts = dict(+self._fate_counts)
        return self._entry

    def _add(self, document: Document) -> None:
        sentences = self._cleaner.sentences(document)
        self._fate_counts["documents.kept" if sentences else "documents.no_sentences"] += 1
        self._fate_counts["sentences.kept"] += len(sentences)
        if sentences:
            # A user's record of one sentence is an utterance, like a line of plain text.
            is_page = document.is_page and (len(sentences) > 1 or document.markup != "plain")
            self._shards.add(document, sentences, is_page and self._tokenizer != "whitespace")
        if len(self._cleaner.glosses) > _MAX_PENDING_ROWS:
            self._save_glosses()

    def _reject(self, rejected: Rejected, part: int, member: str) -> None:
        self._fate_counts["documents.rejected"] += 1
        self._rejected.append(
            {
                "range": part,
                "member": member,
                "line": rejected.line,
                "cause": rejected.cause,
                "excerpt": rejected.record[:_EXCERPT_CHARACTERS],
            }
        )
        if len(self._rejected) > _MAX_PENDING_ROWS:
            self._save_rejected()

    def _save_shard(self, table: pa.Table, characters: int) -> None:
        self._entry.shards.append((self._cache.save_table(table), characters))

    def _save_glosses(self) -> None:
        if glosses := self._cleaner.glosses:
            surfaces, readings = zip(*glosses, strict=True)
            columns = {"surface": surfaces, "reading": readings, "count": list(glosses.values())}
            self._entry.glosses.append(self._cache.save_table(pa.table(columns)))
            glosses.clear()

    def _save_rejected(self) -> None:
        if self._rejected:
            self._entry.rejected.append(
                self._cache.save_table(pa.Table.from_pylist(self._rejected))
            )
            self._rejected.clear()


class RangeReader:
    """Opens a range of a file, through archives and compression, and yields its documents."""

    def __init__(self, part: FileRange) -> None:
        self._range = part
        self._source = part.file.source
        self._members: list[str] = []
        self.lines = 0
        """What to add to the next range's line numbers: 0 if it counts from the file's start."""

    @property
    def member(self) -> str:
        """The file in the archive that is being read."""
        return "/".join(self._members)

    def __iter__(self) -> Iterator[Outcome]:
        part = self._range
        end = part.end if part.end < part.file.size else None
        with naming_faults(part.file.path), files.open_file(part.file.path) as file:
            yield from self._read_file(file, part.file.path, part.start, end)
        check_unchanged(part.file)

    def _read_file(
        self, file: IO[bytes], name: str, start: int = 0, end: int | None = None
    ) -> Iterator[Outcome]:
        kind = probe(file, name, self._source)
        if kind.form is None:
            return self._read_archive(file, start, end)
        if kind.form == "parquet" and not kind.encoding:
            size = self._range.file.size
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
            with naming_faults(self._range.file.path, self.member):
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
