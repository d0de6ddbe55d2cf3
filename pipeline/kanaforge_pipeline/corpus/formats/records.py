"""The records in a stream of text, and what a reader makes of a record."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from kanaforge_pipeline.corpus.cleaning.document import Document

MAX_RECORD_CHARACTERS = 50_000_000


class Unreadable(Exception):
    """The whole file cannot be used. The caller adds its name to the message."""


class CutShort(Unreadable):
    """Raised after the last record, if the text does not end as a file of its format does."""


@dataclass(frozen=True)
class Skipped:
    """A sound document that is not wanted, such as a redirect."""

    reason: str


@dataclass(frozen=True)
class Rejected:
    """A record that cannot be read."""

    line: int
    cause: str
    record: str


Outcome = Document | Skipped | Rejected

type RecordFilter = Callable[[Iterable[Any]], Iterator[Any]]
"""Keeps one task's records, in a format that each task has to parse from the beginning."""


def too_long() -> Unreadable:
    return Unreadable(f"has a record of more than {MAX_RECORD_CHARACTERS:,} characters")


def whole_text(chunks: Iterable[str]) -> str:
    """For a file that is one record. Decoded text has no NUL to split at."""
    return next(split_records(chunks, "\0"))


def split_records(chunks: Iterable[str], terminator: str) -> Iterator[str]:
    """Like `str.split` on the joined chunks: the last item is what follows the last terminator."""
    pending: list[str] = []
    size = 0
    overlap = ""
    for chunk in chunks:
        *records, rest = (overlap + chunk).split(terminator)
        if records:
            records[0] = "".join([*pending, records[0]])
            pending, size = [], 0
            yield from records
        cut = max(0, len(rest) - len(terminator) + 1)
        pending.append(rest[:cut])
        overlap = rest[cut:]
        size += cut
        if size > MAX_RECORD_CHARACTERS:
            raise too_long()
    yield "".join([*pending, overlap])
