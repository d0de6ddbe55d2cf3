"""Prunes the lexicon: an entry is worth how often it is meant, times what its loss would cost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.format import ENTRY, KANA_CODES, KANA_KEY, Index
from kanaforge.index.lexicon import pack_nodes, unpack_nodes
from kanaforge.index.pruning.worth import Floats, Items, Mask, count_before, from_units, sum_by
from kanaforge_schemas.words import EOS_ID, UNKNOWN_ID

ENTRY_BYTES = 36
"""With its share of the trie, the surfaces and the arrays that have a row for each word."""
MISSING_WORD_COST = 9.0
# The share of that cost where something else makes up for the entry, or it is seldom needed.
TWIN_SHARE = 0.25
WRITTEN_SHARE = 0.015
UNSEEN_SHARE = 0.15
SMOOTHING_SHARE = 0.8
"""Of the probability that smoothing gives every word alike, this much is taken off."""
LEAST_ENTRIES = 10_000
"""Always kept: with fewer, most text could not be written at all."""


class LexiconPruner:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._first_children, self._first_entries = unpack_nodes(index)
        self.entries = entries = index.entries.view(ENTRY)
        nodes = np.arange(len(index.labels)).repeat(np.diff(self._first_entries))
        last_key = index.labels[nodes]
        is_written = (last_key < KANA_KEY) | (last_key >= KANA_KEY + KANA_CODES)
        is_seen = entries["word"] != UNKNOWN_ID

        unigrams = from_units(index.words.unigram_costs)
        floor = from_units(np.array(index.settings["unknown_word_cost"]))
        earned = (1 - SMOOTHING_SHARE * floor / unigrams).clip(1 - SMOOTHING_SHARE)
        self.word_frequency: Floats = unigrams * earned
        probability = from_units(entries["cost"])
        probability *= np.where(is_seen, earned[entries["word"]], UNSEEN_SHARE)
        self.probability: Floats = np.where(is_written, WRITTEN_SHARE * probability, probability)
        """How often each entry is meant."""

        worth = self.probability * (MISSING_WORD_COST / ENTRY_BYTES)
        worth[_has_cheaper_twin(nodes, entries)] *= TWIN_SHARE
        worth[np.argsort(-worth, kind="stable")[:LEAST_ENTRIES]] = np.inf
        self._worth = worth
        self.items = [Items(worth, ENTRY_BYTES)]

        # A word stays with its last entry. One that has none may still be in n-grams.
        words = entries["word"][is_seen]
        self._word_worth = self.word_frequency * (MISSING_WORD_COST / ENTRY_BYTES * WRITTEN_SHARE)
        self._word_worth[words] = 0
        np.maximum.at(self._word_worth, words, worth[is_seen])
        class_words = [word for word, *_ in index.settings["class_words"].values()]
        self._word_worth[list({EOS_ID, *class_words} - {UNKNOWN_ID})] = np.inf

        typed = np.where(is_written, 0, self.probability)
        rivals = 1 - self.probability / sum_by(nodes, self.probability, len(index.labels))[nodes]
        contested = sum_by(words, (typed * rivals)[is_seen], len(unigrams))
        meant = sum_by(words, typed[is_seen], len(unigrams))
        self.ambiguity: Floats = contested / meant.clip(np.finfo(np.float32).tiny)
        """For each word, how often its reading means another word."""

    def kept_words(self, price: float) -> Mask:
        kept: Mask = self._word_worth >= price
        return kept

    def keep(self, price: float, new_rows: NDArray[np.uint16]) -> dict[str, NDArray[Any]]:
        """The lexicon's arrays. `new_rows` has the new value for each `vector` of an entry."""
        kept = self._worth >= price
        entries = self.entries[kept]
        is_seen = entries["word"] != UNKNOWN_ID
        entries["word"][is_seen] = count_before(self.kept_words(price))[entries["word"][is_seen]]
        entries["vector"] = new_rows[entries["vector"]]

        is_stored = entries["text"] >= 0
        starts, examples, numbers = np.unique(
            entries["text"][is_stored], return_index=True, return_inverse=True
        )
        lengths = entries["length"][is_stored][examples]
        new_starts = count_before(lengths)
        entries["text"][is_stored] = new_starts[numbers]
        units = np.arange(new_starts[-1]) + (starts - new_starts[:-1]).repeat(lengths)

        first_entries = count_before(kept)[self._first_entries]
        needed = _with_ancestors(np.diff(first_entries) > 0, self._first_children)
        nodes = np.append(np.flatnonzero(needed), len(needed))
        return {
            "labels": self._index.labels[needed],
            **pack_nodes(count_before(needed)[self._first_children[nodes]], first_entries[nodes]),
            "entries": entries.view(np.uint8),
            "surfaces": self._index.surfaces[units],
        }


def _has_cheaper_twin(nodes: NDArray[np.int64], entries: NDArray[Any]) -> Mask:
    """Twins write the same text for the same reading, as other parts of speech."""
    has_twin = np.ones(len(entries), bool)
    has_twin[np.unique((nodes << 32) + entries["text"], return_index=True)[1]] = False
    return has_twin


def _with_ancestors(needed: Mask, first_children: NDArray[np.int64]) -> Mask:
    """The nodes of one depth lie together, so the trie is marked a depth at a time, from below."""
    depths = [0, 1]
    while depths[-1] < len(needed):
        depths.append(first_children[depths[-1]])
    for depth in reversed(range(len(depths) - 2)):
        first, end, children_end = depths[depth : depth + 3]
        before = count_before(needed[end:children_end])
        needed[first:end] |= np.diff(before[first_children[first : end + 1] - end]) > 0
    needed[0] = True
    return needed
