"""What changed against a baseline on the same cases, and whether it is more than chance."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kanaforge.accuracy.metrics import Score

CONFIDENCE = 0.95


class Difference(NamedTuple):
    """A rate minus the baseline's, with its confidence interval; unbounded for a single case."""

    baseline: float
    change: float
    low: float
    high: float


class Change(NamedTuple):
    before: Score
    after: Score


@dataclass(frozen=True)
class Comparison:
    exact: Difference
    character_error_rate: Difference
    gains: list[Change]
    """Cases that were wrong and are right."""
    regressions: list[Change]
    """Cases that were right and are wrong."""


def compare(baseline: Sequence[Score], scores: Sequence[Score]) -> Comparison:
    changes = [Change(*pair) for pair in zip(baseline, scores, strict=True)]
    return Comparison(
        exact=paired_difference(
            [(each.right, 1) for each in baseline], [(each.right, 1) for each in scores]
        ),
        character_error_rate=paired_difference(
            [(each.errors, each.length) for each in baseline],
            [(each.errors, each.length) for each in scores],
        ),
        gains=[each for each in changes if each.after.right and not each.before.right],
        regressions=[each for each in changes if each.before.right and not each.after.right],
    )


def paired_difference(
    before: Sequence[tuple[int, int]], after: Sequence[tuple[int, int]]
) -> Difference:
    """The delta method for two ratios of sums, from each case's (numerator, denominator)."""
    old_rate, old_influences = _ratio(before)
    new_rate, new_influences = _ratio(after)
    cases = len(before)
    margin = math.inf
    if cases > 1:
        squares = sum(
            (new - old) ** 2 for old, new in zip(old_influences, new_influences, strict=True)
        )
        quantile = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        margin = quantile * math.sqrt(squares * cases / (cases - 1))
    change = new_rate - old_rate
    return Difference(old_rate, change, change - margin, change + margin)


def _ratio(pairs: Sequence[tuple[int, int]]) -> tuple[float, list[float]]:
    """The ratio of the sums, and how far each case pulls it."""
    total = sum(denominator for _, denominator in pairs)
    rate = sum(numerator for numerator, _ in pairs) / total
    return rate, [(numerator - rate * denominator) / total for numerator, denominator in pairs]
