"""What a conversion returns. Costs are in nats; lower is better."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, overload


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


@dataclass
class Segment(Sequence[str]):
    """A content word with its particles and endings. As a sequence, it is its candidates."""

    start: int
    end: int
    reading: str
    """The characters from `start` to `end` of what was converted, as they were given."""
    surface: str
    """The chosen candidate, which is also `segment[0]`."""
    _find_candidates: Callable[[], list[str]] = field(repr=False, compare=False)

    @cached_property
    def candidates(self) -> list[str]:
        """The chosen one, its homophones as the context ranks them, kana, and a number's forms."""
        return self._find_candidates()

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        return self.surface if place == 0 else self.candidates[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self.candidates)

    def __len__(self) -> int:
        return len(self.candidates)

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
