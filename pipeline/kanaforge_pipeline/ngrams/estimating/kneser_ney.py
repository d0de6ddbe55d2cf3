"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), over several sources.

Each source has its own adjusted counts a and discounts D, and a weight λ:

    P(w | h) = Σ λ (a(h, w) - D(a(h, w))) / Σ λ a(h, ·)  +  backoff(h) P(w | shorter h)

backoff(h) is whatever makes this sum to 1, so it also takes the mass of pruned n-grams. With one
source and no pruning this is the model that KenLM estimates.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanaforge_pipeline.ngrams.counting.levels import Level
from kanaforge_pipeline.ngrams.counting.tally import Counts, sum_by

Floats = NDArray[np.float64]

# For a corpus too small or too regular to estimate them; KenLM's --discount_fallback uses the same.
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


@dataclass(frozen=True)
class Estimate:
    """For each n-gram of a level."""

    level: Level
    probability: Floats
    lower: Floats
    """The probability at the next lower order."""
    backoff: Floats
    """That of the n-gram's history."""


def estimate_discounts(histogram: Counts) -> tuple[float, ...]:
    """D(0) to D(3+), from how many n-grams have the counts 1 to 4 (their equation 26)."""
    n = [0, *histogram.tolist()]
    if not all(n[1:4]):
        return FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    discounts = [count - (count + 1) * y * n[count + 1] / n[count] for count in (1, 2, 3)]
    return (0.0, *discounts) if min(discounts) > 0 else FALLBACK_DISCOUNTS


def discounted_counts(level: Level, discounts: Floats) -> Floats:
    """a - D(a), a row for each source."""
    by_source = zip(level.adjusted, discounts, strict=True)
    return np.stack([counts - table.take(np.minimum(counts, 3)) for counts, table in by_source])


def interpolate(
    level: Level, discounts: Floats, weights: Floats, below: Estimate | None
) -> Estimate:
    """One order, given the next lower one. Below the unigrams, all words and `<unk>` are alike."""
    if below is None:
        lower = np.full(len(level.support), 1 / (len(level.support) + 1))
    else:
        lower = below.probability.take(below.level.find(np.delete(level.ids, -2, axis=0)))
    totals = weighted_sum(weights, level.totals).take(level.history)
    own = weighted_sum(weights, discounted_counts(level, discounts)) / totals
    backoff = (1 - sum_by(level.history, own)).take(level.history)
    return Estimate(level, own + backoff * lower, lower, backoff)


def weighted_sum(weights: Floats, rows: NDArray[Any]) -> Floats:
    """Not by BLAS, whose last digits depend on the number of threads."""
    total: Floats = np.einsum("s,...sn->...n", weights, rows)
    return total
