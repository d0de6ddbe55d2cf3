"""Widens a range of a file to whole records, so that neighbouring ranges share none."""

from collections.abc import Iterator
from itertools import chain


class RecordRange:
    """The bytes from the first record that starts in the range up to the first that starts after.

    `chunks` are those of `read_chunks`. A record starts with `mark`, or after it for a line end.
    """

    def __init__(self, chunks: Iterator[tuple[bool, bytes]], mark: bytes, is_first: bool) -> None:
        self._chunks = chunks
        self._mark = mark
        self._cut = 1 if mark == b"\n" else 0
        self._has_started = is_first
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
        for is_inside, chunk in self._chunks:
            if not is_inside:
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
