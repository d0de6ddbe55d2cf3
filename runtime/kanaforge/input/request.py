"""What a caller asks for: a reading, the text before it, and what is already decided about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from operator import index
from typing import NamedTuple

from kanaforge.input.typed_text import is_typed_in_katakana
from kanaforge_schemas.errors import InputError

MAX_READING_CHARACTERS = 1_000_000
MAX_SPAN_CHARACTERS = 1_000
CONTEXT_CHARACTERS = 24
"""Enough for the three words that a 4-gram looks back on, and a few for the skip-gram."""

Span = tuple[int, int]


class Request(NamedTuple):
    """Asks for `reading[start:end]`. Every position counts characters of the whole reading."""

    reading: str
    start: int
    end: int
    context: str
    boundaries: list[int]
    """Ascending, and with both ends of each span."""
    spans: Mapping[int, tuple[int, str | None]]
    """By its start, the end of a stretch that is one segment, and its surface if that is fixed."""
    reads_katakana: bool

    def part(self, start: int, end: int, context: str) -> Request:
        inside = self.boundaries[
            bisect_right(self.boundaries, start) : bisect_left(self.boundaries, end)
        ]
        context = context[-CONTEXT_CHARACTERS:]
        return Request(self.reading, start, end, context, inside, self.spans, self.reads_katakana)

    def span_around(self, position: int) -> Span | None:
        """The span that has characters on both sides of a position."""
        place = bisect_right(self.boundaries, position)
        start = self.boundaries[place - 1] if place else self.start
        if start in self.spans and start < position < self.spans[start][0]:
            return start, self.spans[start][0]
        return None


def make_request(
    reading: str,
    context: str = "",
    boundaries: Iterable[int] | None = None,
    spans: Iterable[Span] | None = None,
    fixed: Mapping[Span, str] | None = None,
) -> Request:
    """Check the arguments of `Converter.convert`."""
    for name, text in (("reading", reading), ("context", context)):
        if not isinstance(text, str):
            raise TypeError(f"the {name} must be a str, not {type(text).__name__}")
    length = len(reading)
    if length > MAX_READING_CHARACTERS:
        raise InputError(
            f"a reading of {length:,} characters is over the limit of {MAX_READING_CHARACTERS:,}"
        )
    context, reads_katakana = context[-CONTEXT_CHARACTERS:], is_typed_in_katakana(reading)
    if boundaries is None and spans is None and fixed is None:
        return Request(reading, 0, length, context, [], {}, reads_katakana)

    cuts = set() if boundaries is None else set(map(index, boundaries))
    by_start = _spans_by_start(() if spans is None else spans, fixed or {})
    for start, (end, _) in by_start.items():
        cuts.update((start, end))
    ordered = sorted(cuts)
    for cut in ordered:
        if not 0 <= cut <= length:
            raise InputError(f"position {cut} is outside the reading, of {length} characters")
    for start, (end, _) in by_start.items():
        if (inside := ordered[bisect_right(ordered, start)]) != end:
            raise InputError(f"the span {(start, end)} is cut at {inside} by a boundary or a span")
    inner = [cut for cut in ordered if 0 < cut < length]
    return Request(reading, 0, length, context, inner, by_start, reads_katakana)


def _spans_by_start(
    spans: Iterable[Span], fixed: Mapping[Span, str]
) -> dict[int, tuple[int, str | None]]:
    by_start: dict[int, tuple[int, str | None]] = {}
    for start, end in (*spans, *fixed):
        if not 0 < end - start <= MAX_SPAN_CHARACTERS:
            raise InputError(
                f"the span {(start, end)} must have 1 to {MAX_SPAN_CHARACTERS:,} characters"
            )
        if start in by_start and by_start[start][0] != end:
            raise InputError(f"the spans {(start, by_start[start][0])} and {(start, end)} overlap")
        by_start[index(start)] = (index(end), fixed.get((start, end)))
    for span, surface in fixed.items():
        if not isinstance(surface, str) or not 0 < len(surface) <= MAX_SPAN_CHARACTERS:
            raise InputError(
                f"the choice for {span} must be a str of 1 to {MAX_SPAN_CHARACTERS:,} characters"
            )
    return by_start
