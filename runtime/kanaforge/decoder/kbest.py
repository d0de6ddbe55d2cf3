"""The best paths with distinct surfaces, in order: A* from the end, with Viterbi's exact costs.

Paths grow backwards, as suffixes. A state is expanded for at most k suffixes with distinct texts:
a later one would lead only to paths worse than k others. So the time is linear in the input,
however many paths spell the same text.
"""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import NONE, Suffix


class KBest:
    def __init__(self, viterbi: Any) -> None:
        self.viterbi = viterbi
        self._suffixes, self._heap = Memory(), Memory()
        self._taken, self._surface = Memory(), Memory()

    def begin(self, k: int) -> int:
        self.k = k
        self.suffix_count = self.heap_size = 0
        size = self.viterbi.state_count * cython.sizeof(cython.int)
        self.taken = cython.cast("int*", self._taken.reserve(size))
        for state in range(self.viterbi.state_count):
            self.taken[state] = NONE
        return self._push(self.viterbi.state_count - 1, NONE, NONE, 0)

    def next_path(self) -> int:
        """The suffix that is the next whole path, or -1."""
        while self.heap_size:
            number = self._pop()
            self._hash(self.suffixes + number)
            if not self._take(number):
                continue
            state, cost = self.suffixes[number].state, self.suffixes[number].cost
            if state == 0:
                return number
            into = self.viterbi.states[state].steps
            while into != NONE:
                step = self.viterbi.steps + into
                own_cost = step.cost - self.viterbi.states[step.source].cost
                self._push(step.source, into, number, cost + own_cost)
                into = step.next
        return -1

    def _take(self, number: int) -> bool:
        """Add a suffix to its state's list, unless that is full or has the same text."""
        suffix = self.suffixes + number
        other, count = self.taken[suffix.state], 0
        while other != NONE:
            count += 1
            if count == self.k or self.suffixes[other].hash == suffix.hash:
                return False
            other = self.suffixes[other].next
        suffix.next, self.taken[suffix.state] = self.taken[suffix.state], number
        return True

    def _hash(self, suffix: Any) -> int:
        """Hash the suffix's text by character, so that where its words end makes no difference."""
        suffix.hash = 1 if suffix.rest == NONE else self.suffixes[suffix.rest].hash
        if suffix.rest == NONE or self.viterbi.steps[suffix.step].span == NONE:
            return 0
        step = self.viterbi.steps + suffix.step
        span = self.viterbi.lattice.spans + step.span
        # Reranking may prefer any of the words that a user's word stands in for.
        suffix.hash += self.viterbi.lattice.displaced_word(step.entry) - NONE
        size = (step.entry.length + span.end - span.start) * cython.sizeof(cython.uint)
        surface = cython.cast("unsigned int*", self._surface.reserve(size))
        length = self.viterbi.lattice.write_surface(step.entry, span, surface)
        for place in range(length - 1, -1, -1):
            suffix.hash = (suffix.hash ^ surface[place]) * 0x61C88647
            suffix.hash ^= suffix.hash >> 29
        return 0

    def _push(self, state: int, step: int, rest: int, cost: int) -> int:
        number = self.suffix_count
        if (number + 1) * cython.sizeof(Suffix) >= self._suffixes.size:
            size = (number + 1) * cython.sizeof(Suffix)
            self.suffixes = cython.cast("Suffix*", self._suffixes.reserve(size))
            capacity = self._suffixes.size // cython.sizeof(Suffix)
            self.heap = cython.cast(
                "int*", self._heap.reserve(capacity * cython.sizeof(cython.int))
            )
        suffix = self.suffixes + number
        suffix.state, suffix.step, suffix.rest, suffix.cost = state, step, rest, cost
        suffix.total = cost + self.viterbi.states[state].cost
        self.suffix_count += 1
        place = self.heap_size
        self.heap_size += 1
        while place and self._before(number, self.heap[place - 1 >> 1]):
            self.heap[place] = self.heap[place - 1 >> 1]
            place = place - 1 >> 1
        self.heap[place] = number
        return 0

    def _pop(self) -> int:
        best: int = self.heap[0]
        self.heap_size -= 1
        last, place, child = self.heap[self.heap_size], 0, 1
        while child < self.heap_size:
            child += self._before(self.heap[child + 1], self.heap[child])
            if not self._before(self.heap[child], last):
                break
            self.heap[place] = self.heap[child]
            place, child = child, 2 * child + 1
        self.heap[place] = last
        return best

    def _before(self, one: int, other: int) -> bool:
        """The newer wins a tie, so that a path is finished before its equals are begun."""
        lead: int = self.suffixes[other].total - self.suffixes[one].total
        return lead > 0 or (lead == 0 and one > other)
