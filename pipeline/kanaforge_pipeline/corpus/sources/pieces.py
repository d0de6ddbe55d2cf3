"""Divides the input into pieces of similar size: the units of work and of the cache.

The division depends on the files alone, never on the number of workers.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import ceil

import xxhash

from kanaforge_pipeline.corpus.sources.compression import compression_of
from kanaforge_pipeline.corpus.sources.decoding import encoding_of, keeps_ascii
from kanaforge_pipeline.corpus.sources.inputs import InputFile
from kanaforge_pipeline.corpus.sources.records import Unreadable
from kanaforge_pipeline.settings import Source
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

SPAN_BYTES = 4 << 20
"""Of compressed data: about a second of work."""

_EXPANSION = 4
_MAX_SEQUENTIAL_SPANS = 8  # Each decompresses all that comes before it.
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
    try:
        with files.open_file(file.path) as content:
            compression = compression_of(content)
        has_records = file.source.kind != "aozora" and keeps_ascii(encoding_of(file.source))
    except Unreadable as error:
        raise InputError(f"{file.path}: {error}") from error
    spans = file.size / SPAN_BYTES
    match compression:
        case "zip":
            return ceil(spans)
        case "bz2" if has_records:
            return ceil(spans)
        case "none" if has_records:
            return ceil(spans / _EXPANSION)
        case "zstd" | "gzip" if has_records:
            return min(ceil(spans / _EXPANSION), _MAX_SEQUENTIAL_SPANS)
        case _:
            return 1
