"""Beam search over the 4-gram model. It keeps every step into a surviving state, for k-best."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.beam import Beam
from cython.cimports.kanaforge.decoder.lookahead import Lookahead
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, Move, State, Step

from kanaforge.index.format import UNITS_PER_NAT, Index

SHORT_INPUT = 8
"""Fewer characters are searched more widely: there are few paths, and k of them are wanted."""
RIVAL_ALLOWANCE = 2 * UNITS_PER_NAT
"""Added to the margin where a step is compared with an estimate."""
MARGIN_FOR_A_PATH = UNITS_PER_NAT
"""Added to the margin at the last position, for each path that is wanted."""


class Viterbi:
    """State 0 opens the sentence, and the last state closes it. A position may have none."""

    def __init__(self, index: Index, lattice: Any, ngrams: Any) -> None:
        self.lattice, self.ngrams = lattice, ngrams
        self.lookahead, self.beam = Lookahead(lattice), Beam(ngrams)
        self.eos_share = round(256 * index.settings["eos_share"])
        self._states, self._steps, self._first_states = Memory(), Memory(), Memory()
        self._moves, self._candidates = Memory(), Memory()

    def search(
        self, width: int, margin: int, slack: int, context: int, k: int, is_finished: bool
    ) -> int:
        """Unless the input `is_finished`, what lies ahead is unknown and prunes nothing."""
        length = self.lattice.length
        size = (length + 2) * cython.sizeof(cython.int)
        self.first_states = cython.cast("int*", self._first_states.reserve(size))
        self.state_count = self.step_count = self.first_states[0] = 0
        start = self._add_state()
        start.cost = 0
        self.ngrams.begin(cython.address(start.history))
        is_short = length - context < SHORT_INPUT
        looks_ahead = is_finished and not is_short
        if looks_ahead:
            self.lookahead.begin()
        for end in range(1, length + 1):
            self.first_states[end] = self.state_count
            if looks_ahead and self.first_states[end - 1] < self.state_count:
                self.lookahead.reach(end - 1, self.states[self.first_states[end - 1]].cost)
            rival = self.lookahead.rival_cost(end) if looks_ahead else INFINITE
            if end == length and k > 1:  # the last word's homophones all need a state
                width = max(width, 2 * k)
                margin += margin if is_short else min(k * MARGIN_FOR_A_PATH, margin)
            count = self._gather(end, rival, margin, slack)
            if count:
                # One state after the context, so that all paths read the context alike.
                restarts = self.lattice.ends_sentence(end)
                self._keep_best(count, 1 if end == context else width, margin, restarts)
        return self._close()

    def _gather(self, end: int, rival: int, margin: int, slack: int) -> int:
        """Put the steps that end at a position into `candidates`, and give their number."""
        lowest, number = INFINITE, self.lattice.first_span[end]
        while number != NONE:
            span = self.lattice.spans + number
            first = self.first_states[span.start]
            if span.count and first < self.first_states[span.start + 1]:
                lowest = min(lowest, self.states[first].cost + span.entries.cost)
            number = span.next
        limit = min(lowest, rival) + margin + slack
        if lowest == INFINITE or lowest > limit:
            return 0
        count = self._list_moves(end, limit)
        size = count * cython.sizeof(Step)
        self.candidates = cython.cast("Step*", self._candidates.reserve(size))
        limit = rival + RIVAL_ALLOWANCE + margin
        kept: int = self.ngrams.make_steps(
            self.states, self.moves, count, limit, margin, self.candidates
        )
        return kept

    def _list_moves(self, end: int, limit: int) -> int:
        """Pair the entries that end here with the states before them, up to a unigram cost."""
        count, states = 0, self.states
        number = self.lattice.first_span[end]
        while number != NONE:
            span = self.lattice.spans + number
            first, last = self.first_states[span.start], self.first_states[span.start + 1] - 1
            if span.count and first <= last and states[first].cost + span.entries.cost <= limit:
                most = count + span.count * (last - first + 1)
                size = 2 * cython.sizeof(Move) * most  # as `make_steps` asks
                self.moves = moves = cython.cast("Move*", self._moves.reserve(size))
                for place in range(span.count):  # entries and states both come cheapest first
                    entry = span.entries + place
                    while last >= first and states[last].cost + entry.cost > limit:
                        last -= 1
                    if last < first:
                        break
                    for source in range(first, last + 1):
                        move = moves + count
                        move.entry, move.source, move.span = entry, source, number
                        count += 1
            number = span.next
        return count

    def _keep_best(self, count: int, width: int, margin: int, restarts: bool) -> int:
        """Make states of the best candidates. Where a new sentence starts, one is enough."""
        self.beam.merge(self.candidates, count, margin, restarts)
        first = self.state_count
        for rank in range(self.beam.choose(width)):
            history = cython.address(self._add_state().history)
            if restarts:
                self.ngrams.begin(history)
            else:
                self.ngrams.advance(self.candidates + self.beam.best[rank].best, history)
        size = (self.step_count + count) * cython.sizeof(Step)
        self.steps = cython.cast("Step*", self._steps.reserve(size))
        for number in range(count):
            step = self.candidates + number
            if step.next != NONE and self.beam.groups[step.next].rank != NONE:
                self._link(step, self.states + first + self.beam.groups[step.next].rank)
        return 0

    def _close(self) -> int:
        """Add the steps to <eos>. Their costs are scaled down, as people convert fragments too."""
        first, end = self.first_states[self.lattice.length], self.state_count
        final = self._add_state()
        size = (self.step_count + end - first) * cython.sizeof(Step)
        self.steps = cython.cast("Step*", self._steps.reserve(size))
        step = cython.declare(Step)
        eos = cython.address(self.ngrams.eos)
        for source in range(first, end):
            history = cython.address(self.states[source].history)
            self.ngrams.extend(history, 0, eos, 1, INFINITE, 0, 0, cython.address(step))
            step.unigram = step.unigram * self.eos_share >> 8
            step.bigram = step.bigram * self.eos_share >> 8
            step.ngram = step.ngram * self.eos_share >> 8
            step.cost = self.states[source].cost + step.unigram + step.bigram + step.ngram
            step.source, step.span = source, NONE
            self._link(cython.address(step), final)
        return 0

    def _add_state(self) -> Any:
        size = (self.state_count + 1) * cython.sizeof(State)
        if size >= self._states.size:
            self.states = cython.cast("State*", self._states.reserve(size))
        state = self.states + self.state_count
        state.cost, state.steps = INFINITE, NONE
        self.state_count += 1
        return state

    def _link(self, step: Any, state: Any) -> None:
        self.steps[self.step_count] = step[0]
        self.steps[self.step_count].next = state.steps
        state.cost, state.steps = min(state.cost, step.cost), self.step_count
        self.step_count += 1
