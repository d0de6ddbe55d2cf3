"""What every search minimises: weighted errors, plus a price for leaving the start."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kanaforge.accuracy.tuning.lists import (
    PARTS,
    Floats,
    Integers,
    KBestLists,
    from_array,
    to_array,
)
from kanaforge.accuracy.tuning.scale import spreads
from kanaforge.weights import RerankingWeights

STEP_PRICE = 3.0
"""The errors that a move of one step must save. The price grows with its square, so a
handful of cases moves little, and thousands move as far as they need."""

# Added to each file's errors, so that a few cases do not count as much as a whole test set.
_PRIOR_ERRORS = 100
_CLIP_QUANTILES = (0.98, 0.9, 0.75, 0.5)
_DECIMALS = 4


@dataclass(frozen=True)
class Problem:
    lists: KBestLists
    files: Integers
    """For each case, the number of its file."""
    start: RerankingWeights
    must: KBestLists | None = None
    tries_clips: bool = True
    step_price: float = STEP_PRICE
    kept: tuple[str, ...] = ()
    """The parts whose weights stay as they start."""

    @cached_property
    def start_values(self) -> Floats:
        return to_array(self.start)

    @cached_property
    def start_errors(self) -> Floats:
        return self.lists.losses_under(self.start)

    @cached_property
    def steps(self) -> Floats:
        """For each weight, the change that moves rival paths one nat apart; 0 if none does."""
        spread = spreads(self.lists) * [part not in self.kept for part in PARTS]
        return np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)

    @cached_property
    def clips(self) -> list[float | None]:
        """The clips worth trying, the starting one first."""
        if not self.tries_clips:
            return [self.start.unknown_bigram_clip]
        costs = self.lists.fallback_costs
        levels = np.quantile(costs, _CLIP_QUANTILES).round(2).tolist() if len(costs) else []
        return list(dict.fromkeys([self.start.unknown_bigram_clip, None, *levels]))

    @cached_property
    def protected(self) -> NDArray[np.bool_]:
        """Which must cases the starting weights get right."""
        return self.must.errors_under(self.start) == 0 if self.must else np.zeros(0, bool)

    def case_weights(self, training: NDArray[np.bool_]) -> Floats:
        """Weights under which a tenth fewer errors is worth the same in every file.

        They are scaled to errors' worth of evidence, which is what `STEP_PRICE` is set against:
        with one file every training case weighs 1. The other cases weigh 0.
        """
        levels = np.bincount(self.files, self.start_errors * training) + _PRIOR_ERRORS
        in_use = np.bincount(self.files, training) > 0
        scale = (1 / levels[in_use]).mean() if in_use.any() else 1
        weights: Floats = training / (levels[self.files] * scale)
        return weights

    def weights_at(self, moves: Floats, clip: float | None) -> RerankingWeights:
        """For moves counted in `steps`, rounded to what is worth writing down."""
        return from_array((self.start_values + moves * self.steps).round(_DECIMALS), clip)

    def price(self, moves: Floats, clip: float | None) -> float:
        """For moves counted in `steps`. Another clip counts as one step."""
        return self.step_price * (
            float((moves**2).sum()) + (clip != self.start.unknown_bigram_clip)
        )

    def breaks_must(self, weights: RerankingWeights) -> bool:
        return bool(self.must and self.must.errors_under(weights)[self.protected].any())
