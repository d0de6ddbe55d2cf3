"""The k best paths of many cases as arrays, so that trying other weights needs no decoder."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import comparable, count_word_errors, nearest_answer
from kanaforge.converter import Converter
from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge.paths import KBestPath
from kanaforge.presets import DEFAULT_K
from kanaforge.weights import CLIP_KEY, FEATURE_KEYS, MAIN_KEYS, RerankingWeights

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_MAIN_PARTS = ("bigram_cost", "unknown_bigram_cost", "token_count", "ngram_cost")
PARTS = (*_MAIN_PARTS, *FEATURE_NAMES)
KEYS = (*MAIN_KEYS, *FEATURE_KEYS)
"""The weight that multiplies each of `PARTS`."""
UNKNOWN_BIGRAM = PARTS.index("unknown_bigram_cost")
TOKEN_COUNT = PARTS.index("token_count")
SPELLING_SHARE = 0.2
"""Another spelling of the right word counts this much of an error."""

_own_values = attrgetter("unigram_cost", "unknown_bigram_count", *_MAIN_PARTS)
_feature_values = itemgetter(*FEATURE_NAMES)


def to_array(weights: RerankingWeights) -> Floats:
    """The weights in the order of `PARTS`."""
    return np.array(itemgetter(*KEYS)(weights.to_dict()))


def from_array(values: Floats, clip: float | None) -> RerankingWeights:
    return RerankingWeights.from_dict(
        {**dict(zip(KEYS, values.tolist(), strict=True)), CLIP_KEY: clip}
    )


@dataclass(frozen=True)
class KBestLists:
    """Arrays have a row for each case and a column for each path, in Viterbi's order."""

    unigram_costs: Floats
    """Infinite past the end of a short list, so that no weights choose a path there."""
    parts: Floats
    """The last axis is `PARTS`."""
    errors: Integers
    word_errors: Integers
    """Without Sudachi, the same as `errors`."""
    lengths: Integers
    """Of the answer that the path is nearest to."""
    fallback_counts: Integers
    fallback_costs: Floats
    """Flat: each single fallback's bigram term, path after path."""
    reading_hashes: Integers

    def __len__(self) -> int:
        return len(self.errors)

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.isfinite(self.unigram_costs)

    @property
    def losses(self) -> Floats:
        """What a fit lowers."""
        spelling = self.errors - self.word_errors
        return self.word_errors + SPELLING_SHARE * spelling.astype(np.float64)

    @property
    def undecided(self) -> NDArray[np.bool_]:
        """The cases in which the choice of path makes a difference to the errors."""
        return np.asarray(((self.losses != self.losses[:, :1]) & self.present).any(axis=1))

    def clipped_parts(self, clip: float | None) -> Floats:
        """`parts` as `rerank_cost` sees them."""
        if clip is None:
            return self.parts
        counts = self.fallback_counts.ravel()
        paths = np.repeat(np.arange(len(counts)), counts)
        excess = np.bincount(paths, np.maximum(self.fallback_costs - clip, 0), len(counts))
        parts = self.parts.copy()
        parts[..., UNKNOWN_BIGRAM] -= excess.reshape(self.errors.shape)
        return parts

    def costs(self, weights: RerankingWeights) -> Floats:
        """Each path's `rerank_cost`."""
        parts = self.clipped_parts(weights.unknown_bigram_clip)
        costs: Floats = self.unigram_costs + np.einsum("nkp,p->nk", parts, to_array(weights))
        return costs

    def choices(self, weights: RerankingWeights) -> Integers:
        """For each case, the path that `convert` would give."""
        choices: Integers = self.costs(weights).argmin(axis=1)
        return choices

    def errors_under(self, weights: RerankingWeights) -> Integers:
        return pick(self.errors, self.choices(weights))

    def losses_under(self, weights: RerankingWeights) -> Floats:
        return pick(self.losses, self.choices(weights))


def pick(values: NDArray[Any], choices: Integers) -> NDArray[Any]:
    """From each case's row, the value of its chosen path."""
    return values[np.arange(len(choices)), choices]


def decode_lists(converter: Converter, cases: Sequence[Case]) -> KBestLists:
    """The paths that `convert` chooses among. They are the same whatever the weights."""
    viterbi = RerankingWeights()
    found = [
        converter.k_best(case.reading, k=DEFAULT_K, weights=viterbi, context=case.context)
        for case in cases
    ]
    return lists_from_paths(cases, found)


def lists_from_paths(cases: Sequence[Case], found: Sequence[Sequence[KBestPath]]) -> KBestLists:
    rows = []
    fallback_costs: list[float] = []
    for case, paths in zip(cases, found, strict=True):
        answers = [comparable(answer) for answer in case.answers]
        for path in paths:
            surface = comparable(path.surface)
            errors, answer = nearest_answer(surface, answers)
            word_errors = count_word_errors(surface, answers, errors)
            scored = (errors, errors if word_errors is None else word_errors, len(answer))
            rows.append((*scored, *_own_values(path), *_feature_values(path.features)))
            fallback_costs += _fallback_costs(path)
    present = np.arange(DEFAULT_K) < np.array([len(paths) for paths in found])[:, None]
    table = np.zeros((*present.shape, len(rows[0])))
    table[present] = rows
    character_errors, forgiven_errors, lengths, unigram_costs, fallback_counts, *parts = np.unstack(
        table, axis=2
    )
    return KBestLists(
        errors=character_errors.astype(np.int64),
        word_errors=forgiven_errors.astype(np.int64),
        lengths=lengths.astype(np.int64),
        unigram_costs=np.where(present, unigram_costs, np.inf),
        fallback_counts=fallback_counts.astype(np.int64),
        parts=np.dstack(parts),
        fallback_costs=np.array(fallback_costs),
        reading_hashes=np.array([zlib.crc32(ascii(case.reading).encode()) for case in cases]),
    )


def concatenate(batches: Sequence[KBestLists]) -> KBestLists:
    return KBestLists(
        *(
            np.concatenate([getattr(batch, field.name) for batch in batches])
            for field in fields(KBestLists)
        )
    )


def _fallback_costs(path: KBestPath) -> list[float]:
    if path.unknown_bigram_count <= 1:  # The sum says it all, and tokens are dear to build.
        return [path.unknown_bigram_cost] * path.unknown_bigram_count
    return [token.bigram_cost for token in path.tokens if token.order == 1]
