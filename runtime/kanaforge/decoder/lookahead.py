"""Tells the search where a word is unlikely to end, such as in the middle of a long one.

A beam compares only the paths that end at one position. With an estimate of what the rest of the
input costs, they can also be compared with the paths that have a word across that position.
"""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.lookahead import Leap, Outlook
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE

from kanaforge.index.format import UNITS_PER_NAT

USUAL_GAIN = 6 * UNITS_PER_NAT


class Lookahead:
    def __init__(self, lattice: Any) -> None:
        self.lattice = lattice
        self._outlooks, self._leaps = Memory(), Memory()

    def begin(self) -> int:
        """Estimate the rest from each position, going backwards through the lattice."""
        length, spans = self.lattice.length, self.lattice.spans
        size = (length + 1) * cython.sizeof(Outlook)
        self.outlooks = outlooks = cython.cast("Outlook*", self._outlooks.reserve(size))
        size = self.lattice.span_count * cython.sizeof(Leap)
        self.leaps = leaps = cython.cast("Leap*", self._leaps.reserve(size))
        for position in range(length + 1):
            outlooks[position].rest = outlooks[position].bypass = INFINITE
            outlooks[position].first_leap = NONE
        outlooks[length].rest = count = 0
        for end in range(length, 0, -1):
            rest = outlooks[end].rest
            number = self.lattice.first_span[end] if rest != INFINITE else NONE
            while number != NONE:
                span = spans + number
                outlook, cost = outlooks + span.start, _estimate(span.entries.cost) + rest
                if cost < outlook.rest and span.count:
                    leap = leaps + count
                    leap.end, leap.cost, leap.next = end, cost, outlook.first_leap
                    outlook.rest, outlook.first_leap = cost, count
                    count += 1
                number = span.next
        return 0

    def reach(self, start: int, cost: int) -> None:
        """Note the cost of the best path to a position."""
        number, position = self.outlooks[start].first_leap, start + 1
        while number != NONE:
            leap = self.leaps + number
            while position < leap.end:
                outlook = self.outlooks + position
                outlook.bypass = min(outlook.bypass, cost + leap.cost)
                position += 1
            number = leap.next

    def rival_cost(self, position: int) -> int:
        """What a path to here may cost to be as good as the best one that goes across."""
        outlook = self.outlooks + position
        cost: int = INFINITE if outlook.bypass == INFINITE else outlook.bypass - outlook.rest
        return cost


def _estimate(cost: int) -> int:
    """A word's cost in context: n-grams make a common word cheaper, and a rare one dearer."""
    return cost + (max(cost, 0) >> 1) - USUAL_GAIN
