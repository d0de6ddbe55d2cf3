"""The likeliest lexicon entries after a history: of all, or of those that begin with some kana."""

from typing import Any

import cython
import numpy as np
from cython.cimports.kanaforge.completion.next_words import BATCH, FAVOURITES, Shortlist
from cython.cimports.kanaforge.decoder.lexicon_walk import MAX_DEPTH, LexiconWalk
from cython.cimports.kanaforge.decoder.ngrams import _interpolate, _key
from cython.cimports.kanaforge.decoder.prefetching import prefetch
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, History, Step

from kanaforge.decoder.ngrams import word_ngrams
from kanaforge.index import format
from kanaforge.index.format import Index

UNSCRAMBLER = pow(format.SCRAMBLER, -1, 1 << format.KEY_BITS)
KEY_MASK = (1 << format.KEY_BITS) - 1
KEY_SHIFT = format.KEY_SHIFT

BLOCK_BITS = 4
SLOT_BITS = 16
FEW_ARCS = 24
"""A history with more successors has its favourites worked out once, and remembered."""
FAVOURITE_COST = 7 * format.UNITS_PER_NAT
MANY_ARCS = 1000
"""More successors than this take longer to list than the entries of a prefix do."""
SLACK = 2 * format.UNITS_PER_NAT
"""The most that such a common history is expected to lower a word's cost."""
CLASS_SLACK = format.UNITS_PER_NAT
"""The same for a word's class alone."""


class NextWords:
    def __init__(self, index: Index) -> None:
        self.lexicon = LexiconWalk(index)
        self.ngrams = word_ngrams(index)
        self.usual_entries = np.full(self.ngrams.words, NONE, np.int32)
        self.block_costs = np.full((self.lexicon.entry_count >> BLOCK_BITS) + 1, 0x7FFF, np.int16)
        # In each slot: where a history's arcs end, which is never 0, then its favourite entries.
        self.favourites = np.zeros((1 << SLOT_BITS, 1 + FAVOURITES), np.int32)
        entries = self.lexicon.entries
        for depth in range(MAX_DEPTH + 1):
            for number in range(
                self.lexicon.readings.first[depth], self.lexicon.readings.end[depth]
            ):
                word, cost, block = entries[number].word, entries[number].cost, number >> BLOCK_BITS
                self.block_costs[block] = min(self.block_costs[block], cost)
                if word != NONE:
                    usual = self.usual_entries[word]
                    if usual == NONE or cost < entries[usual].cost:
                        self.usual_entries[word] = number
        # A comma has no reading, but a phrase may go on through it.
        for number in range(self.lexicon.first_entries[1], self.lexicon.first_entries[2]):
            if entries[number].word != NONE and self.lexicon.spell(number)[0] in "、。":
                self.usual_entries[entries[number].word] = number

    def any_word(self, history: Any, found: Any) -> None:
        for level in range(2, -1, -1):
            if history.end[level] - history.first[level] <= FEW_ARCS:
                self._try_arcs(history, level, cython.NULL, found)
            else:
                favourites = self._favourites(history, level)
                self._prefetch(history, favourites, FAVOURITES)
                for place in range(FAVOURITES):
                    # They are in order, unless a longer ending has them, and then they were tried.
                    if not self._try(history, favourites[place], found):
                        break

    def word_in(self, history: Any, subtree: Any, found: Any) -> None:
        # First the words that have followed the shortest ending of the history that has few.
        level = 0
        while level < 3 and history.end[level] - history.first[level] > MANY_ARCS:
            level += 1
        if level < 3:
            self._try_arcs(history, level, subtree, found)
        # Then the commonest of the others, which all pay for backing off from that ending.
        least = history.word_backoff - CLASS_SLACK if level == 0 else -SLACK
        for longer in range(max(level, 1), 3):
            least += history.longer_backoffs[longer - 1]
        for depth in range(MAX_DEPTH + 1):
            self._try_common(history, subtree.first[depth], subtree.end[depth], least, found)

    def _try_arcs(self, history: Any, level: int, subtree: Any, found: Any) -> None:
        """Try the successors of an ending: those in a subtree, or all if that is NULL."""
        batch = cython.declare(cython.int[BATCH])
        arc = history.first[level]
        while arc < history.end[level]:
            count, kept = min(history.end[level] - arc, BATCH), 0
            for place in range(count):
                batch[place] = self.usual_entries[self._word_of_arc(arc + place)]
            for place in range(count):
                entry = batch[kept] = batch[place]
                depth = self.lexicon.depth(entry)
                kept += not subtree or subtree.first[depth] <= entry < subtree.end[depth]
            self._prefetch(history, batch, kept)
            for place in range(kept):
                self._try(history, batch[place], found)
            arc += count

    def _try_common(self, history: Any, entry: int, end: int, least: int, found: Any) -> None:
        """Try the entries up to `end` that could get in if the history added only `least`."""
        batch = cython.declare(cython.int[BATCH])
        while entry < end:
            count = 0
            while entry < end and count < BATCH:
                if self.block_costs[entry >> BLOCK_BITS] + least > found.limit:
                    entry |= (1 << BLOCK_BITS) - 1
                else:
                    batch[count] = entry
                    count += self.lexicon.entries[entry].cost + least <= found.limit
                entry += 1
            self._prefetch(history, batch, count)
            for place in range(count):
                number = batch[place]  # the limit may have fallen since it was listed
                cost = max(
                    self.block_costs[number >> BLOCK_BITS], self.lexicon.entries[number].cost
                )
                if cost + least <= found.limit:
                    self._try(history, number, found)

    def _prefetch(self, history: Any, entries: Any, count: int) -> None:
        """Ask for what `_try` will read. Waiting for memory would take most of its time."""
        for place in range(count):
            prefetch(self.lexicon.entries + max(entries[place], 0))
        for place in range(count):
            key = _key(self.lexicon.entries + max(entries[place], 0))
            arc = _interpolate(history.first[0], history.end[0], key)
            prefetch(cython.address(self.ngrams.bigram_filter[arc >> 2]))
            prefetch(cython.address(self.ngrams.arcs[arc]))

    def _favourites(self, history: Any, level: int) -> Any:
        """The likeliest successors of the history's last `level + 1` words."""
        key = history.end[level]
        slot = cython.address(self.favourites[key & (1 << SLOT_BITS) - 1, 0])
        if slot[0] == key:
            return slot + 1
        shorter = cython.declare(History, history[0])
        for longer in range(level + 1, 3):
            shorter.end[longer], shorter.longer_backoffs[longer - 1] = shorter.first[longer], 0
        found = cython.declare(Shortlist)
        begin_shortlist(cython.address(found), FAVOURITES, FAVOURITE_COST)
        if level:
            self._try_arcs(cython.address(shorter), level, cython.NULL, cython.address(found))
        else:
            self._try_bigrams(cython.address(shorter), cython.address(found))
        slot[0] = key
        for place in range(FAVOURITES):
            slot[1 + place] = found.entries[place] if place < found.count else NONE
        return slot + 1

    def _try_bigrams(self, history: Any, found: Any) -> None:
        """A bigram's arc has its whole gain, so most are ruled out without a look at the entry."""
        batch, costs = cython.declare(cython.int[BATCH]), cython.declare(cython.int[BATCH])
        arc, end = history.first[0], history.end[0]
        while arc < end:
            count = 0
            while arc < end and count < BATCH:
                word = batch[count] = self._word_of_arc(arc)
                cost = costs[count] = self.ngrams.unigram_costs[word] + self.ngrams._cost(arc)
                count += cost <= found.limit
                arc += 1
            for place in range(count):
                batch[place] = self.usual_entries[batch[place]]
            self._prefetch(history, batch, count)
            for place in range(count):
                if costs[place] <= found.limit:
                    self._try(history, batch[place], found)

    def _word_of_arc(self, arc: int) -> int:
        word: int = (self.ngrams.arcs[arc] >> KEY_SHIFT) * UNSCRAMBLER & KEY_MASK
        return word

    def _try(self, history: Any, entry: int, found: Any) -> bool:
        """Whether the entry is on the shortlist now."""
        if entry == NONE:
            return False
        for place in range(found.count):
            if found.entries[place] == entry:
                return True
        step = cython.declare(Step)
        record = self.lexicon.entries + entry
        self.ngrams.extend(history, 0, record, 1, INFINITE, 0, 0, cython.address(step))
        if step.cost > found.limit:
            return False
        place = found.count
        while place and found.costs[place - 1] > step.cost:
            found.entries[place], found.costs[place] = (
                found.entries[place - 1],
                found.costs[place - 1],
            )
            place -= 1
        found.entries[place], found.costs[place] = entry, step.cost
        found.count = min(found.count + 1, found.most)
        if found.count == found.most:
            found.limit = found.costs[found.count - 1]
        return True


def begin_shortlist(found: Any, most: int, limit: int) -> None:
    found.count, found.most, found.limit = 0, most, limit
