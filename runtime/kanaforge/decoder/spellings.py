"""Finds the lexicon's entries by how they are written, in a hash table built on first use."""

from typing import Any

import cython
import numpy as np
from cython.cimports.kanaforge.decoder.lexicon_walk import LexiconWalk
from cython.cimports.kanaforge.decoder.records import NONE
from cython.cimports.libc.string import memcmp

from kanaforge.index.format import UNITS_PER_NAT, Index

LONGEST = 20
MARGIN = 12 * UNITS_PER_NAT
"""No context makes up for a reading that costs this much more than another of its spelling."""
MULTIPLIER = 0x9E3779B1


class Spellings:
    def __init__(self, index: Index) -> None:
        self.lexicon = LexiconWalk(index)
        self.surfaces = index.surfaces
        size = 1 << int(4 * self.lexicon.entry_count // 3 + 1).bit_length()
        self.slots, self.mask = np.full(size, NONE, np.int32), size - 1
        for number in range(self.lexicon.entry_count):
            entry = self.lexicon.entries + number
            if entry.text >= 0:  # the others are kana, which is its own reading
                state = cython.cast(cython.uint, 0)
                for place in range(entry.text, entry.text + entry.length):
                    state = _step(state, self.surfaces[place])
                while self.slots[state & self.mask] != NONE:
                    state += 1
                self.slots[state & self.mask] = number

    def words(self, text: str) -> list[tuple[int, int, str, int, int, int]]:
        """The start, end, reading, word, class and cost of each entry that the text spells."""
        encoded = text.encode("utf-16-le", "surrogatepass")
        units = cython.declare(cython.p_ushort)
        units = cython.cast("unsigned short*", cython.cast("char*", encoded))
        characters, words = cython.cast(str, text), []
        for start in range(len(characters)):
            state, length = cython.cast(cython.uint, 0), 0
            for end in range(start + 1, min(start + LONGEST, len(characters)) + 1):
                for _ in range(1 + (ord(characters[end - 1]) > 0xFFFF)):
                    state = _step(state, units[length])
                    length += 1
                if self.slots[state & self.mask] != NONE:
                    for word in self._entries(units, length, state):
                        words.append((start, end, *word))
            units += 1 + (ord(characters[start]) > 0xFFFF)
        return words

    def _entries(self, units: Any, length: int, state: int) -> list[tuple[str, int, int, int]]:
        numbers, lowest = [], 0x7FFF
        while self.slots[state & self.mask] != NONE:
            entry = self.lexicon.entries + self.slots[state & self.mask]
            surface = cython.address(self.surfaces[entry.text])
            if entry.length == length and not memcmp(surface, units, 2 * length):
                numbers.append(self.slots[state & self.mask])
                lowest = min(lowest, entry.cost)
            state += 1
        found = []
        for number in numbers:
            entry = self.lexicon.entries + cython.cast(cython.int, number)
            if entry.cost <= lowest + MARGIN:
                reading = self.lexicon.spell(number)[0]
                found.append((reading, entry.word, entry.word_class, entry.cost))
        return found


def _step(state: int, unit: int) -> int:
    state = (state + unit) * MULTIPLIER
    return state ^ state >> 15
