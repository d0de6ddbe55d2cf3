"""The one measure by which all parts of an index compete for room.

An item's *worth* is the relative entropy that its loss would add, in nats for each word of text,
over the bytes that it takes. Pruning at a *price* keeps the items that are worth at least that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.format import ARC_COST_STEP, UNITS_PER_NAT

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Items(NamedTuple):
    worth: Floats
    bytes_each: float
    """An estimate, which guides the search for a price."""


def from_units(costs: NDArray[Any]) -> Floats:
    """The probabilities, or their ratios, that some costs stand for."""
    probabilities: Floats = np.exp(costs.astype(np.float32) / -UNITS_PER_NAT)
    return probabilities


def from_steps(costs: NDArray[Any]) -> Floats:
    return from_units(costs.astype(np.float32) * ARC_COST_STEP)


def sum_by(groups: NDArray[Any], values: NDArray[Any], count: int) -> Floats:
    return np.bincount(groups, values, count).astype(np.float32)


def count_before(amounts: NDArray[Any]) -> NDArray[np.int64]:
    """For each place and for the end, the sum before it. Of a mask, the kept items' new places."""
    return np.cumulative_sum(amounts, dtype=np.int64, include_initial=True)
