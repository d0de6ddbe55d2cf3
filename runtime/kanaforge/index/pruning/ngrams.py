"""Prunes an n-gram model by relative entropy (after Stolcke 1998)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.format import (
    ARC_COST_MASK,
    ARC_COST_ZERO,
    KEY_BITS,
    KEY_SHIFT,
    SCRAMBLER,
    NgramArrays,
    to_steps,
)
from kanaforge.index.ngrams import KEY_MASK, find_arcs, link_levels, make_arcs
from kanaforge.index.pruning.worth import (
    Floats,
    Items,
    Mask,
    count_before,
    from_steps,
    from_units,
    sum_by,
)

Places = NDArray[np.int32]

NGRAM_BYTES = 6.5
_UNSCRAMBLER = np.uint32(pow(SCRAMBLER, -1, 1 << KEY_BITS))
# Costs are rounded, so a probability near 0 or 1 can come out at or past it.
_PROBABILITIES = 1e-20, 0.99
_LEAST_UNLISTED = 0.01


class Order(NamedTuple):
    """The n-grams of one length. The order below the bigrams is the vocabulary."""

    history: Places
    """In the order below, the n-gram without its last word."""
    suffix: Places
    """In the order below, the n-gram without its first word."""
    words: Places
    steps: NDArray[np.int16]
    probability: Floats
    backoffs: Floats
    """For each n-gram of the order below, the weight of what it does not list."""


class NgramPruner:
    def __init__(
        self, arrays: NgramArrays, say: Floats | float, frequency: Floats | None = None
    ) -> None:
        """`say` is how much a nat counts in a conversion, for all words or for each.

        `frequency` is how often each word occurs, if that is known better than by its unigram.
        """
        self._unigram_costs = arrays.unigram_costs
        self._unigrams = from_units(arrays.unigram_costs)
        self._frequency = self._unigrams if frequency is None else frequency
        self._orders = _unpack(arrays, self._unigrams)
        self._say = np.broadcast_to(np.asarray(say, np.float32), self._unigrams.shape)
        self._worth = self._weigh([np.ones_like(order.backoffs) for order in self._orders])

    @property
    def items(self) -> list[Items]:
        return [Items(worth, NGRAM_BYTES) for worth in self._worth]

    def expect(self, price: float) -> None:
        """Weigh again with the backoffs that this price would leave. The first guess was 1."""
        backoffs, lower = [], self._unigrams
        for order, worth in zip(self._orders, self._worth, strict=True):
            backoffs.append(_backoffs_after(order, lower, worth >= price))
            lower = order.probability
        self._worth = self._weigh(backoffs)

    def keep(self, price: float, words: Mask | None = None) -> NgramArrays:
        """The model of the n-grams that are worth the price, over these words, numbered anew."""
        words = np.ones(len(self._unigrams), bool) if words is None else words
        ids = new_places = count_before(words)
        kept, old_places, lower = words, np.flatnonzero(words), self._unigrams
        levels, backoffs = [], []
        for order, worth in zip(self._orders, self._worth, strict=True):
            kept = (worth >= price) & kept[order.history] & kept[order.suffix]
            costs = -np.log(_backoffs_after(order, lower, kept)[old_places])
            backoffs.append(to_steps(costs).clip(0, 255).astype(np.uint8))
            rows = np.flatnonzero(kept)
            history, steps = new_places[order.history[rows]], order.steps[rows].astype(np.int64)
            level = make_arcs(history, ids[order.words[rows]], steps)
            ascending = np.argsort(level)
            levels.append(level[ascending])
            old_places, new_places = rows[ascending], np.zeros(len(kept), np.int64)
            new_places[old_places] = np.arange(len(rows))
            lower = order.probability
        return link_levels(self._unigram_costs[words], levels, backoffs)

    def _weigh(self, backoffs: list[Floats]) -> list[Floats]:
        """What each n-gram gains over backing off, times how often its history occurs."""
        worths = []
        joint, lower, last_say = self._frequency, self._unigrams, self._say
        for order, backoff in zip(self._orders, backoffs, strict=True):
            own = order.probability.clip(*_PROBABILITIES)
            other = (backoff[order.history] * lower[order.suffix]).clip(*_PROBABILITIES)
            entropy = own * np.log(own / other) + (1 - own) * (np.log1p(-own) - np.log1p(-other))
            history, own_say = joint[order.history], self._say[order.words]
            mean_say = (own_say + last_say[order.history]) / 2  # it tells both words from rivals
            worths.append(history * entropy.clip(0) * mean_say / NGRAM_BYTES)
            joint, lower, last_say = history * order.probability, order.probability, own_say
        # The decoder reaches an n-gram through its history and its suffix.
        for number in range(len(worths) - 1, 0, -1):
            for shorter in (self._orders[number].history, self._orders[number].suffix):
                np.maximum.at(worths[number - 1], shorter, worths[number])
        return worths


def _backoffs_after(order: Order, lower: Floats, kept: Mask) -> Floats:
    """Each history's backoff also takes the probability of the n-grams that it loses."""
    count, fallback = len(order.backoffs), lower[order.suffix]
    unlisted = (1 - sum_by(order.history, fallback, count)).clip(_LEAST_UNLISTED)
    lost = sum_by(order.history, order.probability * ~kept, count)
    spread_over = unlisted + sum_by(order.history, fallback * ~kept, count)
    backoffs: Floats = (order.backoffs * unlisted + lost) / spread_over
    return backoffs.clip(max=1)  # the index stores no negative backoff costs


def _unpack(arrays: NgramArrays, unigrams: Floats) -> list[Order]:
    """The inverse of `link_levels`."""
    orders: list[Order] = []
    first_node, lower = 0, unigrams
    histories = np.arange(len(unigrams), dtype=np.int32)
    while len(histories):
        end_node = first_node + len(histories)
        bounds = arrays.first_arcs[first_node : end_node + 1]
        arcs = arrays.arcs[bounds[0] : bounds[-1]]
        history = histories.repeat(np.diff(bounds))
        suffix = words = ((arcs >> KEY_SHIFT) * _UNSCRAMBLER & KEY_MASK).astype(np.int32)
        if orders:
            below = orders[-1]
            level = make_arcs(below.history.astype(np.int64), below.words.astype(np.int64), 0)
            shorter = below.suffix[history].astype(np.int64)
            suffix = find_arcs(level, shorter, words.astype(np.int64)).astype(np.int32)
        backoffs = np.ones(len(lower), np.float32)
        backoffs[histories] = from_steps(arrays.backoffs[first_node:end_node])
        steps = (arcs >> 1 & ARC_COST_MASK).astype(np.int16) - ARC_COST_ZERO
        lower = lower[suffix] * from_steps(steps)
        orders.append(Order(history, suffix, words, steps, lower, backoffs))
        first_node, histories = end_node, np.flatnonzero(arcs & 1).astype(np.int32)
    return orders
