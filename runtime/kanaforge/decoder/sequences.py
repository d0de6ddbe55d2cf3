"""The costs of characters or classes, one after the other, under their n-gram model."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.ngrams import Ngrams
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, History, LexiconEntry, Step
from cython.cimports.kanaforge.decoder.sequences import SLOT_BITS

from kanaforge.index.format import NgramArrays


class Sequence:
    """It remembers recent n-grams, since the paths of one input have most of theirs in common."""

    last: Any
    recent: Any

    def __init__(self, arrays: NgramArrays) -> None:
        self.ngrams = Ngrams(arrays)

    def begin(self) -> None:
        """Start after `<eos>`, which is symbol 0."""
        self.last.symbols = 0
        self.last.arcs[0] = self.last.arcs[1] = NONE

    def add(self, symbol: int) -> int:
        """What the symbols so far add to the unigram cost of the next."""
        symbols, golden = self.last.symbols << 16 | symbol, 0x9E3779B97F4A7C15
        ending = self.recent + (symbols * golden >> 64 - SLOT_BITS)
        if ending.symbols != symbols or not ending.is_set:
            self._look_up(symbol, ending)
            ending.symbols, ending.is_set = symbols, True
        self.last = ending[0]
        cost: int = ending.cost
        return cost

    def _look_up(self, symbol: int, ending: Any) -> None:
        entry = cython.declare(LexiconEntry)
        step = cython.declare(Step)
        history = cython.declare(History)
        entry.word, entry.word_class, entry.cost = self.last.symbols & 0xFFFF, 0, 0
        step.entry = cython.address(entry)
        step.arcs[0], step.arcs[1] = self.last.arcs[0], self.last.arcs[1]
        self.ngrams.advance(cython.address(step), cython.address(history))
        entry.word = symbol
        self.ngrams.extend(
            cython.address(history), 0, step.entry, 1, INFINITE, 0, 0, cython.address(step)
        )
        ending.cost, ending.arcs[0], ending.arcs[1] = step.cost, step.arcs[0], step.arcs[1]
