"""Divides the input into pieces of similar size: the units of work and of the cache.

The division depends on the files alone, never on the number of workers.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import ceil

import xxhash

from kanaforge_pipeline.corpus.formats.detection import PARSED_FROM_THE_START, RECORD_MARKS
from kanaforge_pipeline.corpus.formats.parquet import count_row_groups
from kanaforge_pipeline.corpus.sources.decoding import keeps_ascii
from kanaforge_pipeline.corpus.sources.inputs import InputFile
from kanaforge_pipeline.corpus.sources.probing import naming_faults, probe
from kanaforge_pipeline.settings import Source
from kanaforge_pipeline.storage import files

SPAN_BYTES = 4 << 20
"""Of compressed data: about a second of work."""

_EXPANSION = 4
_MAX_SEQUENTIAL_SPANS = 16  # Each decompresses or parses all that comes before it.
_BATCH_BYTES = 4 << 20
_BYTES_PER_FILE = 8 << 10  # Opening a file costs about as much as cleaning this.
_FEW_FILES = 64


@dataclass(frozen=True)
class Span:
    """The records of a file, or the members of an archive, that start in a range of its bytes."""

    file: InputFile
    start: int
    end: int


@dataclass(frozen=True)
class Piece:
    """One span of a large file, or some whole files."""

    spans: tuple[Span, ...]

    @property
    def source(self) -> Source:
        return self.spans[0].file.source

    @property
    def size(self) -> int:
        return sum(span.end - span.start for span in self.spans)


def divide(inputs: Sequence[InputFile]) -> Iterator[Piece]:
    """The pieces, in the order of the input."""
    for _, group in groupby(inputs, lambda file: file.source):
        own = list(group)
        for is_small, run in groupby(own, lambda file: file.size < _BATCH_BYTES // 4):
            if is_small and len(own) > _FEW_FILES:
                yield from _batches(run)
            else:
                yield from (Piece((span,)) for file in run for span in _spans(file))


def _batches(small_files: Iterable[InputFile]) -> Iterator[Piece]:
    """A file's own hash says whether it ends a batch, so a change leaves the others cached."""
    spans: list[Span] = []
    size = 0
    for file in small_files:
        spans.append(Span(file, 0, file.size))
        size += (weight := file.size + _BYTES_PER_FILE)
        draw = xxhash.xxh3_64_intdigest(file.fingerprint.encode()) % _BATCH_BYTES
        if draw < weight or size > 3 * _BATCH_BYTES:
            yield Piece(tuple(spans))
            spans, size = [], 0
    if spans:
        yield Piece(tuple(spans))


def _spans(file: InputFile) -> list[Span]:
    count = _count_spans(file) if file.size > SPAN_BYTES else 1
    edges = [file.size * i // count for i in range(count + 1)]
    return [Span(file, start, end) for start, end in pairwise(edges)]


def _count_spans(file: InputFile) -> int:
    spans = file.size / SPAN_BYTES
    with naming_faults(file.path), files.open_file(file.path) as content:
        kind = probe(content, file.path, file.source)
        if kind.form == "parquet" and not kind.encoding:
            return min(ceil(spans), _MAX_SEQUENTIAL_SPANS * count_row_groups(content)) or 1
    if kind.form is None:
        return ceil(spans)
    if kind.form in PARSED_FROM_THE_START:
        return min(ceil(spans / _EXPANSION), _MAX_SEQUENTIAL_SPANS)
    if kind.form not in RECORD_MARKS or not keeps_ascii(kind.encoding):
        return 1
    match kind.compression:
        case "bz2":
            return ceil(spans)
        case "none":
            return ceil(spans / _EXPANSION)
        case _:
            return min(ceil(spans / _EXPANSION), _MAX_SEQUENTIAL_SPANS)
