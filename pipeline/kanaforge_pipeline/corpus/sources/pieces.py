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

RANGE_BYTES = 4 << 20
"""Of compressed data: about a second of work."""

_EXPANSION = 4
_MAX_SEQUENTIAL_RANGES = 16  # Each decompresses or parses all that comes before it.
_BATCH_BYTES = 4 << 20
_BYTES_PER_FILE = 8 << 10  # Opening a file costs about as much as cleaning this.
_FEW_FILES = 64


@dataclass(frozen=True)
class FileRange:
    """The records of a file, or the members of an archive, that start in a range of its bytes."""

    file: InputFile
    start: int
    end: int


@dataclass(frozen=True)
class Piece:
    """One range of a large file, or some whole files."""

    ranges: tuple[FileRange, ...]

    @property
    def source(self) -> Source:
        return self.ranges[0].file.source

    @property
    def size(self) -> int:
        return sum(part.end - part.start for part in self.ranges)


def divide(inputs: Sequence[InputFile]) -> Iterator[Piece]:
    """The pieces, in the order of the input."""
    for _, group in groupby(inputs, lambda file: file.source):
        own = list(group)
        for is_small, run in groupby(own, lambda file: file.size < _BATCH_BYTES // 4):
            if is_small and len(own) > _FEW_FILES:
                yield from _batches(run)
            else:
                yield from (Piece((part,)) for file in run for part in _ranges(file))


def _batches(small_files: Iterable[InputFile]) -> Iterator[Piece]:
    """Batches end at files chosen by their hash, so a new file does not shift later batches."""
    ranges: list[FileRange] = []
    size = 0
    for file in small_files:
        ranges.append(FileRange(file, 0, file.size))
        size += (weight := file.size + _BYTES_PER_FILE)
        draw = xxhash.xxh3_64_intdigest(file.fingerprint.encode()) % _BATCH_BYTES
        if draw < weight or size > 3 * _BATCH_BYTES:
            yield Piece(tuple(ranges))
            ranges, size = [], 0
    if ranges:
        yield Piece(tuple(ranges))


def _ranges(file: InputFile) -> list[FileRange]:
    count = _count_ranges(file) if file.size > RANGE_BYTES else 1
    edges = [file.size * i // count for i in range(count + 1)]
    return [FileRange(file, start, end) for start, end in pairwise(edges)]


def _count_ranges(file: InputFile) -> int:
    ranges = file.size / RANGE_BYTES
    with naming_faults(file.path), files.open_file(file.path) as content:
        kind = probe(content, file.path, file.source)
        if kind.form == "parquet" and not kind.encoding:
            return min(ceil(ranges), _MAX_SEQUENTIAL_RANGES * count_row_groups(content)) or 1
    if kind.form is None:
        return ceil(ranges)
    if kind.form in PARSED_FROM_THE_START:
        return min(ceil(ranges / _EXPANSION), _MAX_SEQUENTIAL_RANGES)
    if kind.form not in RECORD_MARKS or not keeps_ascii(kind.encoding):
        return 1
    match kind.compression:
        case "bz2":
            return ceil(ranges)
        case "none":
            return ceil(ranges / _EXPANSION)
        case _:
            return min(ceil(ranges / _EXPANSION), _MAX_SEQUENTIAL_RANGES)
