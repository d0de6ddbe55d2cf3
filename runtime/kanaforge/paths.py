"""What a conversion returns. Costs are in nats; lower is better."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, overload

PAGE = 9
"""Candidates that a window shows at once."""


class Token(NamedTuple):
    """One word of a path, or the closing `<eos>`, whose surface is empty."""

    surface: str
    start: int
    end: int
    """The word was converted from `reading[start:end]`."""
    pos: str
    word_id: int
    """The word's row in the vocabulary; -1 if the corpus does not have it."""
    unigram_cost: float
    bigram_cost: float
    """The bigram term, whether the bigram was known or fell back."""
    ngram_cost: float
    order: int
    """The longest n-gram that the model has for this word here; 1 means that it fell back."""


class Candidate(NamedTuple):
    """One way to write a reading, as a candidate window lists it."""

    surface: str
    reading: str
    """In hiragana."""
    kind: str
    """Where it comes from, such as "word", "user", "learnt", "hiragana" or "compound"."""
    cost: float
    """Comparable within one list only."""


class Candidates(Sequence[Candidate]):
    """A list that is worked out only as far as it is read: most people stop at the first page."""

    def __init__(self, find: Callable[[int], list[Candidate]]) -> None:
        """`find(n)` gives the first n, or all if there are fewer."""
        self._find = find
        self._found: list[Candidate] = []
        self._asked_for = 0

    @overload
    def __getitem__(self, place: int) -> Candidate: ...
    @overload
    def __getitem__(self, place: slice) -> list[Candidate]: ...
    def __getitem__(self, place: int | slice) -> Candidate | list[Candidate]:
        if not isinstance(place, slice):
            return self._at_least(place + 1 if place >= 0 else sys.maxsize)[place]
        counts_from_start = min(place.start or 0, place.stop or -1, place.step or 1) >= 0
        return self._at_least(place.stop if counts_from_start else sys.maxsize)[place]

    def __iter__(self) -> Iterator[Candidate]:
        first_page = self[:PAGE]
        yield from first_page
        yield from self[len(first_page) :]

    def __len__(self) -> int:
        return len(self[:])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Candidates) and self[:] == other[:]

    def __repr__(self) -> str:
        return repr(self[:])

    def _at_least(self, count: int) -> list[Candidate]:
        # The first page comes by a quicker search, and keeps its order however the list is read.
        for wanted in (PAGE, sys.maxsize):
            if len(self._found) < count and self._asked_for < wanted:
                shown = {each.surface for each in self._found}
                more = [each for each in self._find(wanted) if each.surface not in shown]
                self._found, self._asked_for = self._found + more, wanted
        return self._found


@dataclass
class Segment(Sequence[str]):
    """A content word with its particles and endings. As a sequence, it is its candidates."""

    start: int
    end: int
    reading: str
    """The characters from `start` to `end` of what was converted, as they were given."""
    surface: str
    """The chosen candidate, which is also `segment[0]`."""
    details: Sequence[Candidate] = field(repr=False, compare=False)
    """A `Candidate` for each string of the segment."""

    @property
    def candidates(self) -> list[str]:
        return self[:]

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        if isinstance(place, slice):
            return [each.surface for each in self.details[place]]
        return self.surface if place == 0 else self.details[place].surface

    def __iter__(self) -> Iterator[str]:
        return (each.surface for each in self.details)

    def __len__(self) -> int:
        return len(self.details)

    def __bool__(self) -> bool:
        return True


@dataclass
class KBestPath:
    """One way to write a reading, with its cost breakdown."""

    surface: str
    viterbi_cost: float
    rerank_cost: float
    unigram_cost: float
    bigram_cost: float
    unknown_bigram_cost: float
    unknown_bigram_count: int
    ngram_cost: float
    token_count: int
    """Words, without the closing `<eos>`."""
    features: Mapping[str, float]
    """The value of each reranking feature, before its weight."""
    _find_tokens: Callable[[], Sequence[Token]] = field(repr=False, compare=False)
    _find_segments: Callable[[KBestPath], Sequence[Segment]] = field(repr=False, compare=False)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        """The words with their own costs, then the closing `<eos>`."""
        return self._find_tokens()

    @cached_property
    def segments(self) -> Sequence[Segment]:
        """For each segment, its candidates, the chosen one first."""
        return self._find_segments(self)

    def __getstate__(self) -> dict[str, Any]:
        known = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return known | {"tokens": self.tokens, "segments": self.segments}
