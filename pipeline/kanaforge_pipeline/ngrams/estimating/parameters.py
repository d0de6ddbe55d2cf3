"""The few numbers that all partitions share: discounts, source weights and pruning thresholds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.ngrams.counting.tables import HISTOGRAM_COUNTS
from kanaforge_pipeline.ngrams.counting.tally import Counts
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats, estimate_discounts
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.tokens.vocabulary.words import tokens_by_source

KIND_WEIGHTS = {"text": 1.0, "wikipedia": 0.5, "aozora": 0.15}
# A source's say grows with the square root of its size, or a large one would outvote the others.
# Below this many tokens it grows in proportion again, since so little text is mostly chance.
SMALL_SOURCE_TOKENS = 1e6
# A few corrections must outweigh the corpus; very many must not replace it.
MAX_ANNOTATED_WEIGHT = 2000.0
MAX_ANNOTATED_SHARE = 0.05
MIN_ANNOTATED_TOKENS = 5000
ANNOTATED_DISCOUNTS = (0.0, 0.2, 0.2, 0.2)

INDEX_BYTES_PER_NGRAM = 6
UNPRUNED_INDEX_MB = 1000
"""A smaller `max_index_mb` is met by pruning the index, which chooses better than counts do."""


@dataclass(frozen=True)
class Parameters:
    weights: Floats
    """In the order of the sources' names."""
    discounts: dict[int, Floats]
    """By order, a row for each source."""
    min_counts: dict[int, int]
    is_annotated: tuple[bool, ...]

    def weights_at(self, order: int) -> Floats:
        """A correction holds in its context: its words do not become the choice everywhere."""
        if order > 1:
            return self.weights
        return np.where(self.is_annotated, np.minimum(self.weights, 1), self.weights)

    def describe(self, sources: list[str]) -> dict[str, Any]:
        return {
            "source_weights": dict(zip(sources, self.weights.tolist(), strict=True)),
            "min_counts": {str(order): count for order, count in self.min_counts.items()},
            "discounts": {
                str(order): dict(zip(sources, table[:, 1:].tolist(), strict=True))
                for order, table in self.discounts.items()
            },
        }


def choose_parameters(job: Job, counted: CountedNgrams) -> Parameters:
    settings = job.settings
    discounts = {
        order: np.array(
            [
                ANNOTATED_DISCOUNTS
                if name in settings.annotated_sources
                else estimate_discounts(row)
                for name, row in zip(settings.source_names, histograms, strict=True)
            ]
        )
        for order, histograms in sorted(counted.adjusted_histograms.items())
    }
    return Parameters(
        _source_weights(job),
        discounts,
        fit_min_counts(settings, counted.count_histograms),
        tuple(name in settings.annotated_sources for name in settings.source_names),
    )


def fit_min_counts(settings: BuildSettings, histograms: dict[int, Counts]) -> dict[int, int]:
    """Raise the thresholds until one task can hold the n-grams. A higher order's is no lower."""
    most_bytes = max(settings.max_index_mb, UNPRUNED_INDEX_MB) * 1e6
    for floor in range(1, HISTOGRAM_COUNTS + 1):
        floors = {1: 1, 2: (floor + 1) // 2, 3: floor, 4: floor}
        counts = {n: max(settings.min_counts[n], floors[n]) for n in sorted(histograms)}
        ngrams = sum(int(histograms[n][1, count:].sum()) for n, count in counts.items() if n > 1)
        if ngrams * INDEX_BYTES_PER_NGRAM <= most_bytes:
            break
    return counts


def _source_weights(job: Job) -> Floats:
    settings = job.settings
    tokens = tokens_by_source(job)
    kinds = settings.source_kinds
    boosts = {
        name: (tokens[name] + SMALL_SOURCE_TOKENS) ** -0.5
        for name, kind in kinds.items()
        if kind != "annotated"
    }
    counted = sum(tokens[name] for name in boosts)
    usual = sum(boost * tokens[name] for name, boost in boosts.items()) / max(counted, 1) or 1
    given = {source.name: source.weight for source in settings.all_sources if source.weight}
    # Rounded, so that a little more text in one source leaves the weights as they were.
    weights = {
        name: given.get(name, KIND_WEIGHTS[kinds[name]]) * max(round(boost / usual, 1), 0.1)
        for name, boost in boosts.items()
    }
    corpus = sum(weight * tokens[name] for name, weight in weights.items())
    for name in settings.annotated_sources:
        fair = max(MAX_ANNOTATED_SHARE * corpus, MIN_ANNOTATED_TOKENS) / max(tokens[name], 1)
        weights[name] = given.get(name) or min(max(fair, 1.0), MAX_ANNOTATED_WEIGHT)
    weights |= settings.source_weights
    return np.array([weights[name] for name in settings.source_names], np.float64)
