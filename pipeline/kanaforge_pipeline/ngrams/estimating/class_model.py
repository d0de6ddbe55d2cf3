"""The class bigram model that unknown bigrams fall back to."""

import numpy as np

from kanaforge_pipeline.ngrams.counting.levels import Level
from kanaforge_pipeline.ngrams.counting.tally import Counts, sum_by
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats, weighted_sum

# Bigrams that every left class is taken to share with the average one.
SMOOTHING = 100.0
DROPPED_PARTICLE_COST = 0.5


def count_class_pairs(
    bigrams: Level, weights: Floats, classes: Counts, class_count: int
) -> tuple[Counts, Floats]:
    """Weighted counts of distinct bigrams: what is new resembles the rare, not the frequent.

    Gives the cells of the flattened class table that occur, and their counts.
    """
    left, right = classes.take(bigrams.ids)
    counts = sum_by(left * class_count + right, weighted_sum(weights, bigrams.adjusted > 0))
    cells = np.flatnonzero(counts)
    return cells, counts[cells]


def class_costs(pair_counts: Floats) -> Floats:
    """-ln P(right | left) + ln P(right)."""
    right = pair_counts.sum(axis=0) + 1
    right /= right.sum()
    given_left = (pair_counts + SMOOTHING * right) / (pair_counts.sum(axis=1)[:, None] + SMOOTHING)
    costs: Floats = np.log(right / given_left)
    return costs


def allow_dropped_particles(costs: Floats, class_pos: list[str]) -> Floats:
    """Speech puts a verb right after its noun (雨降ってる) far more often than writing does.

    The search would drop such a path before reranking could judge the pair, so its cost is capped.
    """
    is_noun = np.array([pos.startswith("名詞,普通名詞") for pos in class_pos])
    is_predicate = np.array([pos.startswith(("動詞,一般", "形容詞,一般")) for pos in class_pos])
    return np.where(np.outer(is_noun, is_predicate), costs.clip(max=DROPPED_PARTICLE_COST), costs)
