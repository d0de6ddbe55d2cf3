"""Which records belong to a range of a file's bytes. Neighbouring ranges share none."""

from collections.abc import Iterable, Iterator
from itertools import chain


class RecordRange:
    """The bytes from the first record that starts in the range up to the first that starts after.

    `chunks` are those of `read_chunks`. A record starts with `mark`, or after it for a line end.
    """

    def __init__(
        self, chunks: Iterator[tuple[int, bytes]], mark: bytes, start: int, end: int | None
    ) -> None:
        self._chunks = chunks
        self._end = end
        self._mark = mark
        self._cut = 1 if mark == b"\n" else 0
        self._has_started = start == 0
        self._has_stopped = False

    @property
    def reaches_end(self) -> bool:
        """After reading: whether these records were the last of the file."""
        return self._has_started and not self._has_stopped

    def __iter__(self) -> Iterator[bytes]:
        tail = b""
        for chunk in self._up_to_next_range():
            if self._has_started:
                yield chunk
            elif (at := (tail := tail[-len(self._mark) :] + chunk).find(self._mark)) >= 0:
                self._has_started = True
                yield tail[at + self._cut :]

    def _up_to_next_range(self) -> Iterator[bytes]:
        for offset, chunk in self._chunks:
            if self._end is not None and offset >= self._end:
                yield from self._up_to_mark(chain([chunk], (later for _, later in self._chunks)))
                return
            yield chunk

    def _up_to_mark(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        held = b""
        for chunk in chunks:
            held += chunk
            if (at := held.find(self._mark)) >= 0:
                yield held[: at + self._cut]
                self._has_stopped = True
                return
            yield held[: -len(self._mark)]
            held = held[-len(self._mark) :]
        yield held


class ParsedRange:
    """For a file that is parsed from its beginning, which is much quicker than cleaning it.

    A record belongs to the range of the last chunk that its parser needed. Every task gets the
    same chunks, so they all agree.
    """

    def __init__(self, chunks: Iterator[tuple[int, bytes]], start: int, end: int | None) -> None:
        self._chunks = chunks
        self._start = start
        self._end = end
        self._offset = 0

    def __iter__(self) -> Iterator[bytes]:
        for offset, chunk in self._chunks:
            self._offset = offset
            yield chunk

    def own[Record](self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if self._end is not None and self._offset >= self._end:
                return
            if self._offset >= self._start:
                yield record
