"""The cost of a word after a history. `index/ngrams.py` describes the arrays."""

import math
from typing import Any

import cython
import numpy as np
from cython.cimports.kanaforge.decoder.prefetching import prefetch
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, LexiconEntry, Step

from kanaforge.index import format
from kanaforge.index.format import Index, NgramArrays
from kanaforge_schemas.words import EOS_ID

SCRAMBLER = format.SCRAMBLER
KEY_BITS = format.KEY_BITS
KEY_MASK = (1 << format.KEY_BITS) - 1
KEY_SHIFT = format.KEY_SHIFT
COST_MASK = format.ARC_COST_MASK
COST_ZERO = format.ARC_COST_ZERO
COST_STEP = format.ARC_COST_STEP


class Ngrams:
    eos: Any

    def __init__(
        self, arrays: NgramArrays, class_costs: Any = None, known_class_share: float = 0.0
    ) -> None:
        """Without `class_costs`, every word is of class 0."""
        self.unigram_costs = arrays.unigram_costs
        self.arcs = arrays.arcs
        self.bigram_filter = arrays.bigram_filter
        self.branching = arrays.branching
        self.first_arcs = arrays.first_arcs
        self.backoffs = arrays.backoffs
        self.class_costs = np.zeros(1, np.int8) if class_costs is None else class_costs
        self.words = len(arrays.unigram_costs)
        self.classes = math.isqrt(len(self.class_costs))
        self.known_class_share = round(256 * known_class_share)
        self.eos.word = self.eos.word_class = EOS_ID
        self.eos.cost = self.unigram_costs[EOS_ID]

    def begin(self, history: Any) -> None:
        """Set the history that opens a sentence."""
        step = cython.declare(Step)
        step.entry = cython.address(self.eos)
        step.arcs[0] = step.arcs[1] = NONE
        self.advance(cython.address(step), history)

    def advance(self, step: Any, history: Any) -> None:
        """Set the history that follows a step."""
        history.word_class = step.entry.word_class
        for length in range(3):
            node = self._history_after(step.arcs[length - 1]) if length else step.entry.word
            backoff = history.first[length] = history.end[length] = 0
            if node != NONE:
                history.first[length] = self.first_arcs[node]
                history.end[length] = self.first_arcs[node + 1]
                backoff = self.backoffs[node] * COST_STEP
            if length:
                history.longer_backoffs[length - 1] = backoff
            else:
                history.word_backoff = backoff

    def prefetch_history(self, step: Any) -> None:
        """Ask for the memory that `advance` will read."""
        for length in range(2):
            node = max(self._history_after(step.arcs[length]), 0)
            prefetch(cython.address(self.first_arcs[node]))
            prefetch(cython.address(self.backoffs[node]))

    def extend(
        self,
        history: Any,
        cost: int,
        entries: Any,
        count: int,
        limit: int,
        margin: int,
        slack: int,
        steps: Any,
    ) -> int:
        """Write the steps from a path of some cost that stay within `limit`; give their number.

        A step that is cheaper by `margin` or more lowers the limit for those after it.
        An entry is not looked at if its context would have to gain more than `slack` for it.
        """
        written = 0
        for number in range(count):
            entry, step = entries + number, steps + written
            if cost + entry.cost - slack > limit:
                break
            arc = NONE
            if self._may_follow(history, entry):
                arc = self._find(history.first[0], history.end[0], _key(entry))
            self._step(history, cost, entry, arc, step)
            if step.cost <= limit:
                limit = min(limit, step.cost + margin)
                written += 1
        return written

    def make_steps(
        self, states: Any, moves: Any, count: int, limit: int, margin: int, steps: Any
    ) -> int:
        """`extend` for many states at once. It needs room for twice `count` moves.

        Waiting for memory takes most of the time. So the first loops have no branches, and ask
        for what the later ones will read.
        """
        arcs, fallbacks = cython.address(self.arcs[0]), moves + count
        known = unknown = written = 0
        for number in range(count):
            history, entry = (
                cython.address(states[moves[number].source].history),
                moves[number].entry,
            )
            place = _interpolate(history.first[0], history.end[0], _key(entry))
            prefetch(cython.address(self.bigram_filter[place >> 2]))
            prefetch(cython.address(self.first_arcs[max(entry.word, 0)]))
            prefetch(cython.address(self.backoffs[max(entry.word, 0)]))
        for number in range(count):
            move = moves[number]
            state = states + move.source
            history = cython.address(state.history)
            may_follow = self._may_follow(history, move.entry)
            place = _interpolate(history.first[0], history.end[0], _key(move.entry))
            prefetch(arcs + place * may_follow)
            cost = state.cost + move.entry.cost + self._class_cost(history, move.entry)
            cost += history.word_backoff + history.longer_backoffs[0] + history.longer_backoffs[1]
            moves[known] = fallbacks[unknown] = move
            known += may_follow
            unknown += (cost <= limit) & ~may_follow
        for number in range(known):
            history = cython.address(states[moves[number].source].history)
            key = _key(moves[number].entry)
            for length in range(2):
                first, end = history.first[length], history.end[length]
                place = _interpolate(first, end, key) if length else self._aim(first, end, key)
                prefetch(arcs + place)
                prefetch(cython.address(self.branching[2 * (place >> 5)]))
            prefetch(arcs + _interpolate(history.first[2], history.end[2], key))
        for number in range(known + unknown):
            move = moves[number] if number < known else fallbacks[number - known]
            state, step = states + move.source, steps + written
            history = cython.address(state.history)
            arc = NONE
            if number < known:
                arc = self._find(history.first[0], history.end[0], _key(move.entry))
            self._step(history, state.cost, move.entry, arc, step)
            step.source, step.span = move.source, move.span
            written += step.cost <= limit
            limit = min(limit, step.cost + margin)
        return written

    def follow(self, history: Any, word: int, word_class: int, step: Any) -> None:
        """Take the one step to a given word, and move the history on. Sets no unigram cost."""
        entry = cython.declare(LexiconEntry)
        entry.word, entry.word_class, entry.cost = word, word_class, 0
        self.extend(history, 0, cython.address(entry), 1, INFINITE, 0, 0, step)
        self.advance(step, history)

    def _step(self, history: Any, cost: int, entry: Any, arc: int, step: Any) -> None:
        """Fill in the step to an entry, given the arc of its bigram or NONE."""
        step.entry, step.unigram = entry, entry.cost
        step.arcs[0] = step.arcs[1] = NONE
        order, bigram = 1, self._class_cost(history, entry)
        ngram = history.longer_backoffs[0] + history.longer_backoffs[1]
        if arc == NONE:
            bigram += history.word_backoff
        else:
            bigram = self._cost(arc) + (bigram * self.known_class_share >> 8)
            for length in range(1, 3):
                order += 1
                step.arcs[length - 1] = self._if_branching(arc)
                arc = self._find(history.first[length], history.end[length], _key(entry))
                if arc == NONE:
                    break
                ngram += self._cost(arc) - history.longer_backoffs[length - 1]
            else:
                order += 1
        step.order, step.bigram, step.ngram = order, bigram, ngram
        step.cost = cost + entry.cost + bigram + ngram

    def _class_cost(self, history: Any, entry: Any) -> int:
        stored: int = self.class_costs[history.word_class * self.classes + entry.word_class]
        return stored * COST_STEP

    def _may_follow(self, history: Any, entry: Any) -> int:
        """0 if the bigram is certainly unknown, as most are: the filter tells so with one read."""
        key = _key(entry)
        bits = self.bigram_filter[_interpolate(history.first[0], history.end[0], key) >> 2]
        passes: int = bits >> (key & 31) & bits >> (key >> 5 & 31) & (entry.word != NONE)
        return passes

    def _aim(self, first: int, end: int, key: int) -> int:
        """Keys are spread evenly, so a second interpolation lands next to the right place."""
        if first == end:
            return first
        place = _interpolate(first, end, key)
        error = cython.cast(cython.longlong, key) - (self.arcs[place] >> KEY_SHIFT)
        return min(max(place + ((end - first) * error >> KEY_BITS), first), end - 1)

    def _find(self, first: int, end: int, key: int) -> int:
        if first == end:
            return -1
        place = self._aim(first, end, key)
        while place > first and self.arcs[place] >> KEY_SHIFT > key:
            place -= 1
        while place < end - 1 and self.arcs[place] >> KEY_SHIFT < key:
            place += 1
        return place if self.arcs[place] >> KEY_SHIFT == key else -1

    def _cost(self, arc: int) -> int:
        stored: int = cython.cast(cython.int, self.arcs[arc] >> 1 & COST_MASK)
        return (stored - COST_ZERO) * COST_STEP

    def _if_branching(self, arc: int) -> int:
        return arc if self.arcs[arc] & 1 else -1

    def _history_after(self, arc: int) -> int:
        """Branching arcs are numbered in order, after the words."""
        if arc == NONE:
            return -1
        block = 2 * (arc >> 5)
        before: int = self.branching[block + 1]
        earlier = (cython.cast(cython.uint, 1) << (arc & 31)) - 1
        return self.words + before + _count_bits(self.branching[block] & earlier)


def word_ngrams(index: Index) -> Ngrams:
    return Ngrams(index.words, index.class_costs, index.settings["known_class_share"])


def _key(entry: Any) -> int:
    key: int = cython.cast(cython.uint, entry.word) * SCRAMBLER & KEY_MASK
    return key


def _interpolate(first: int, end: int, key: int) -> int:
    """Where a key would lie among some arcs if their keys were spread exactly evenly."""
    place: int = first + (cython.cast(cython.longlong, end - first) * key >> KEY_BITS)
    return place


def _count_bits(bits: int) -> int:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24) & 0xFF
