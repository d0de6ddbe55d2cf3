"""Finds the phrases that are expected to save the most keys.

Viterbi converts what was typed. Its last word may be unfinished, so each state near the end goes
on with the entries that begin with the remaining kana. The likeliest phrases then grow word by
word, and a few are chosen so that together they cover as much as they can.
"""

import re
from typing import Any, NamedTuple

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.kanaforge.completion.next_words import (
    FAVOURITES,
    MAX_KEPT,
    Shortlist,
    begin_shortlist,
)
from cython.cimports.kanaforge.completion.phrases import Phrase
from cython.cimports.kanaforge.decoder.lattice import Lattice
from cython.cimports.kanaforge.decoder.lexicon_walk import MAX_DEPTH, Subtree
from cython.cimports.kanaforge.decoder.listing import remove_words
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, Step
from cython.cimports.kanaforge.decoder.viterbi import Viterbi
from cython.cimports.libc.math import exp, sqrt

from kanaforge.decoder.query import Query
from kanaforge.index import format
from kanaforge.index.format import Index

UNIT = format.UNITS_PER_NAT

# The search for what was typed is narrow, since only its best few states are carried on.
BEAM = 4
STATES = 2
MARGIN = 6 * UNIT
"""A phrase that costs this much more than the likeliest is dropped."""
SPARE_WORDS = 2
"""Beyond k, since some will repeat a surface or cannot end a phrase."""
ROUNDS = 8
"""How many phrases are continued."""
CONTINUATIONS = 5
WORD_COST = UNIT * 3 // 10
"""For each further word: the n-grams are too sure of the corpus's own phrases."""
KEY_FOR_TAKING = 0.9
"""Just under a key, so that a phrase that adds one kana still fills a free place."""

_UNFINISHED = re.compile("未然形|連用形-.音便|(?:マス|デス),連用形|仮定形|語幹-|^接頭辞")
"""No phrase ends in these: 書か, 思っ, まし(た), 行け(ば), 高(すぎる), お."""


class Completion(NamedTuple):
    surface: str
    """Of what was typed too."""
    added: str
    """The kana that it goes on with."""
    cost: float
    words: list[tuple[str, str]]
    """The reading and surface of each word that was not typed in full."""


class PhraseSearch:
    def __init__(self, index: Index, next_words: Any) -> None:
        self.next_words = next_words
        self.lexicon, self.ngrams = self.next_words.lexicon, self.next_words.ngrams
        self.lattice = Lattice(index)
        self.viterbi = Viterbi(index, self.lattice, self.ngrams)
        self.can_end = bytes([not _UNFINISHED.search(pos) for pos in index.settings["class_pos"]])
        self._phrases, self._text = Memory(), Memory()

    def search(self, query: Query, k: int) -> list[Completion]:
        self.lattice.load(query)
        self.lattice.add_dictionary_words()
        self.lattice.add_unknown_katakana()
        if query.banned:
            remove_words(self.lattice, query.banned)
        self.context = query.context
        self.viterbi.search(BEAM, 8 * UNIT, 8 * UNIT, self.context, 1, False)
        self.count, self.lowest = 0, INFINITE >> 1
        self.margin = MARGIN + max(k - 5, 0) * UNIT // 5
        self._begin_phrases(min(k + SPARE_WORDS, MAX_KEPT))
        self._continue_phrases(max(ROUNDS, k))
        return self._choose(k)

    def _begin_phrases(self, width: int) -> int:
        length, states = self.lattice.length, self.viterbi.states
        # The last state closes the sentence.
        for state in range(self.viterbi.first_states[length], self.viterbi.state_count - 1):
            self._add(
                cython.address(states[state].history), states[state].cost, NONE, NONE, state, 0
            )
        subtree = cython.declare(Subtree)
        found = cython.declare(Shortlist)
        limit = INFINITE >> 1
        for start in range(max(self.context, length - MAX_DEPTH), length):
            typed = length - start
            node = self.lexicon.find(self.lattice.keys + start, typed)
            if node == NONE:
                continue
            self.lexicon.below(node, node + 1, typed, cython.address(subtree))
            subtree.end[typed] = 0  # the search has had the words that end here
            first = self.viterbi.first_states[start]
            for state in range(first, min(self.viterbi.first_states[start + 1], first + STATES)):
                history, cost = cython.address(states[state].history), states[state].cost
                limit = min(limit, self.lowest + self.margin)
                begin_shortlist(cython.address(found), width, limit - cost)
                self.next_words.word_in(history, cython.address(subtree), cython.address(found))
                for place in range(found.count):
                    entry = found.entries[place]
                    added = self.lexicon.depth(entry) - typed
                    self._add(history, cost, entry, NONE, state, added)
                limit = cost + found.limit
        return 0

    def _continue_phrases(self, rounds: int) -> int:
        found = cython.declare(Shortlist)
        for _ in range(rounds):
            best = NONE
            for number in range(self.count):
                if not self.phrases[number].is_continued and (
                    best == NONE or self.phrases[number].cost < self.phrases[best].cost
                ):
                    best = number
            if best == NONE:
                break
            self.phrases[best].is_continued = True
            phrase = cython.declare(Phrase, self.phrases[best])  # a copy, since `_add` moves them
            history = cython.address(phrase.history)
            width = CONTINUATIONS if phrase.added else FAVOURITES
            begin_shortlist(cython.address(found), width, self.lowest + self.margin - phrase.cost)
            self.next_words.any_word(history, cython.address(found))
            for place in range(found.count):
                entry = found.entries[place]
                added = phrase.added + self.lexicon.depth(entry)
                cost = phrase.cost + (WORD_COST if phrase.added else 0)
                self._add(history, cost, entry, best, phrase.state, added)
        return 0

    def _add(self, history: Any, cost: int, entry: int, parent: int, state: int, added: int) -> int:
        """Add the phrase that an entry makes after a history of some cost."""
        size = (self.count + 1) * cython.sizeof(Phrase)
        self.phrases = cython.cast("Phrase*", self._phrases.reserve(size))
        phrase = self.phrases + self.count
        phrase.entry, phrase.parent, phrase.state, phrase.added = entry, parent, state, added
        phrase.history, phrase.cost, phrase.is_continued = history[0], cost, False
        if entry != NONE:
            step = cython.declare(Step)
            record = self.lexicon.entries + entry
            self.ngrams.extend(history, 0, record, 1, INFINITE, 0, 0, cython.address(step))
            self.ngrams.advance(cython.address(step), cython.address(phrase.history))
            phrase.cost += max(step.cost, 1)  # class costs can take a probability past 1
        self.lowest = min(self.lowest, phrase.cost)
        self.count += 1
        return 0

    def _choose(self, k: int) -> list[Completion]:
        """Greedily, by probability × gain."""
        for number in range(self.count):
            phrase = self.phrases + number
            phrase.probability = phrase.gain = 0.0
            if phrase.added and self.can_end[phrase.history.word_class]:
                phrase.probability = exp(float(self.lowest - phrase.cost) / UNIT)
                # Not in proportion: a phrase that is left out now may be offered a key later.
                phrase.gain = sqrt(phrase.added - KEY_FOR_TAKING)
        chosen: dict[str, Completion] = {}
        while len(chosen) < k:
            best, highest = NONE, 0.0
            for number in range(self.count):
                value = max(self.phrases[number].probability, 1e-9) * self.phrases[number].gain
                if value > highest:
                    best, highest = number, value
            if best == NONE:
                break
            completion = self._spell(best)
            chosen.setdefault(completion[0], completion)
            self._discount(best)
        return list(chosen.values())

    def _discount(self, chosen: int) -> None:
        """Once a phrase is offered, shorter ones help less often, and longer ones by less."""
        gain, probability = self.phrases[chosen].gain, self.phrases[chosen].probability
        number = self.phrases[chosen].parent
        while number != NONE:
            self.phrases[number].probability -= probability
            number = self.phrases[number].parent
        for number in range(chosen, self.count):
            ancestor = number
            while ancestor > chosen:
                ancestor = self.phrases[ancestor].parent
            if ancestor == chosen:
                self.phrases[number].gain -= gain

    def _spell(self, number: int) -> Completion:
        phrase = self.phrases + number
        reading = surface = ""
        words = []
        while number != NONE and self.phrases[number].entry != NONE:
            word = self.lexicon.spell(self.phrases[number].entry)
            reading, surface = word[0] + reading, word[1] + surface
            words.append(word)
            number = self.phrases[number].parent
        surface = self._typed_surface(phrase.state) + surface
        cost = phrase.cost - self.viterbi.states[self.viterbi.first_states[self.context]].cost
        added = reading[len(reading) - phrase.added :]
        return tuple.__new__(Completion, (surface, added, float(cost) / UNIT, words))

    def _typed_surface(self, state: int) -> str:
        """The best path from the context to a state."""
        surface = ""
        while state > self.viterbi.first_states[self.context]:
            step = self.viterbi.steps + self.viterbi.states[state].steps
            while step.cost != self.viterbi.states[state].cost:
                step = self.viterbi.steps + step.next
            span = self.lattice.spans + step.span
            size = (step.entry.length + span.end - span.start) * cython.sizeof(cython.uint)
            text = cython.cast("unsigned int*", self._text.reserve(size))
            length = self.lattice.write_surface(step.entry, span, text)
            surface = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text, length) + surface
            state = step.source
        return surface
