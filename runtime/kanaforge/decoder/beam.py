"""Chooses, among the steps that end at one position, those that the search goes on from."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.beam import Group
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE


class Beam:
    slot_count: int

    def __init__(self, ngrams: Any) -> None:
        self.ngrams = ngrams
        self._groups, self._slots, self._best = Memory(), Memory(), Memory()

    def merge(self, steps: Any, count: int, margin: int, as_one: bool) -> int:
        """Group the steps that the model cannot tell apart.

        A step's `next` becomes its group, or NONE if it is more than `margin` behind the best.
        """
        if self.slot_count < 4 * count:
            self._make_slots(4 * count)
        size = count * cython.sizeof(Group)
        self.groups = groups = cython.cast("Group*", self._groups.reserve(size))
        slots, mask = self.slots, self.slot_count - 1
        limit, group_count = INFINITE, 0
        for number in range(count):
            limit = min(limit, steps[number].cost + margin)
        for number in range(count):
            step = steps + number
            step.next = NONE
            if step.cost > limit:
                continue
            key = 0 if as_one else self._state_key(step)
            slot = cython.cast(cython.longlong, key) * 0x61C88647 >> 12 & mask
            while slots[slot] != NONE and groups[slots[slot]].key != key:
                slot = slot + 1 & mask
            if slots[slot] == NONE:
                slots[slot], group = group_count, groups + group_count
                group.key, group.slot, group.cost, group.rank = key, slot, INFINITE, NONE
                group_count += 1
                self.ngrams.prefetch_history(step)
            step.next = slots[slot]
            group = groups + step.next
            group.best = number if step.cost < group.cost else group.best
            group.cost = min(step.cost, group.cost)
        for number in range(group_count):  # which empties the hash table
            slots[groups[number].slot] = NONE
        self.group_count = group_count
        return 0

    def choose(self, width: int) -> int:
        """Put up to `width` groups into `best`, the cheapest first, and give their number."""
        size = (self.group_count + 1) * cython.sizeof(cython.p_void)
        self.best = best = cython.cast("Group**", self._best.reserve(size))
        kept = 0
        for number in range(self.group_count):  # an insertion sort; the earlier wins a tie
            group, place = self.groups + number, kept
            while place and best[place - 1].cost > group.cost:
                best[place] = best[place - 1]
                place -= 1
            best[place] = group
            kept = min(kept + 1, width)
        for rank in range(kept):
            best[rank].rank = rank
        return kept

    def _make_slots(self, count: int) -> int:
        power_of_two = 1024
        while power_of_two < count:
            power_of_two *= 2
        size = power_of_two * cython.sizeof(cython.int)
        self.slots, self.slot_count = cython.cast("int*", self._slots.reserve(size)), power_of_two
        for slot in range(self.slot_count):
            self.slots[slot] = NONE
        return 0

    def _state_key(self, step: Any) -> int:
        """The longest ending of the path that some n-gram goes on from."""
        key: int = max(step.arcs[0], step.arcs[1])
        if key == NONE and step.entry.word != NONE:
            key = -1 - step.entry.word
        elif key == NONE:
            key = -1 - self.ngrams.words - step.entry.word_class
        return key
