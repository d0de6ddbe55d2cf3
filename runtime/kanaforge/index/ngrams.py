"""Packs the `costs` tables into a trie of 4-byte arcs.

Node i is word i; after the words come the n-grams that longer ones go on from, in the order of
their arcs. A node's arcs lie together, sorted by the word's *key*: its id, scrambled so that keys
spread evenly and can be found by interpolation. An arc holds what its n-gram changes in the next
lower order's cost, and so does a node's backoff; a word's whole cost is the sum over the orders.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge.index.format import (
    ARC_COST_MASK,
    ARC_COST_ZERO,
    KEY_BITS,
    KEY_SHIFT,
    SCRAMBLER,
    NgramArrays,
    to_steps,
    to_units,
)

Integers = NDArray[np.int64]

KEY_MASK = (1 << KEY_BITS) - 1
_CHUNK = 1 << 22


class Branch(NamedTuple):
    """The part of a trie below a range of first words. Each list has an array for each order."""

    arcs: list[NDArray[np.uint32]]
    arc_counts: list[NDArray[np.int32]]
    backoffs: list[NDArray[np.uint8]]
    """Both for each node that the order's arcs leave from."""


def pack_ngrams(
    name: str, words: int, unigrams: pa.Table, orders: Iterable[Iterable[pa.Table]]
) -> dict[str, NDArray[Any]]:
    """`orders` has the files of the bigrams' table, then those of the trigrams', and so on."""
    branch = pack_branch(range(words), orders)
    return join_branches(pack_unigrams(words, unigrams), [branch]).named(name)


def pack_unigrams(words: int, unigrams: pa.Table) -> NDArray[np.int16]:
    costs = np.full(words, unigrams["cost"][0].as_py())  # the first row is <unk>'s
    costs[np.asarray(unigrams["id1"])[1:]] = np.asarray(unigrams["cost"])[1:]
    return to_units(costs)


def pack_branch(first_words: range, orders: Iterable[Iterable[pa.Table]]) -> Branch:
    """From the rows of the cost tables that begin with these words."""
    levels: list[Integers] = []
    backoffs = []
    for parts in orders:
        backoffs.append(np.zeros(len(levels[-1] if levels else first_words), np.uint8))
        arcs = [_pack_part(part, first_words.start, levels, backoffs[-1]) for part in parts]
        levels.append(np.concatenate(arcs))
        levels[-1].sort()
    return _link(len(first_words), levels, backoffs)


def link_levels(
    unigram_costs: NDArray[np.int16], levels: list[Integers], backoffs: list[NDArray[np.uint8]]
) -> NgramArrays:
    """Each order from 2 up has a level of sorted `make_arcs`, and a backoff for each history."""
    return join_branches(unigram_costs, [_link(len(unigram_costs), levels, backoffs)])


def join_branches(unigram_costs: NDArray[np.int16], branches: Sequence[Branch]) -> NgramArrays:
    """The branches cover all words, in order."""
    arcs, arc_counts, backoffs = (
        np.concatenate([part for order in zip(*field, strict=True) for part in order])
        for field in zip(*branches, strict=True)
    )
    first_arcs = np.cumulative_sum(arc_counts, dtype=np.int32, include_initial=True)
    return NgramArrays(
        unigram_costs,
        arcs,
        first_arcs,
        backoffs,
        _number_branching_arcs(arcs),
        _bigram_filter(arcs, first_arcs[: len(unigram_costs) + 1]),
    )


def _link(words: int, levels: list[Integers], backoffs: list[NDArray[np.uint8]]) -> Branch:
    if not levels:
        levels, backoffs = [np.zeros(0, np.int64)], [np.zeros(words, np.uint8)]
    branch = Branch([level.astype(np.uint32) for level in levels], [], [])
    for number, (level, backoff) in enumerate(zip(levels, backoffs, strict=True)):
        counts = np.bincount(level >> 32, minlength=len(backoff)).astype(np.int32)
        if number:
            branch.arcs[number - 1] |= counts > 0
            backoff, counts = backoff[counts > 0], counts[counts > 0]
        branch.arc_counts.append(counts)
        branch.backoffs.append(backoff)
    return branch


def make_arcs(history: Integers, words: Integers, steps: Integers | int) -> Integers:
    """An n-gram as its history << 32 | its arc, which adds `steps` to the lower order's cost.

    A history is a word id for bigrams, and otherwise a place in the level below.
    """
    keys = words * SCRAMBLER & KEY_MASK
    costs = np.clip(steps + ARC_COST_ZERO, 0, ARC_COST_MASK)
    arcs: Integers = history << 32 | keys << KEY_SHIFT | costs << 1
    return arcs


def find_arcs(level: Integers, history: Integers, words: Integers) -> Integers:
    """The places of n-grams that a level has."""
    wanted = make_arcs(history, words, -ARC_COST_ZERO)
    order = np.argsort(wanted)  # sorted queries are several times faster
    places = np.empty(len(wanted), np.int64)
    places[order] = np.searchsorted(level, wanted[order])
    return places


def _pack_part(
    part: pa.Table, first_word: int, below: list[Integers], backoffs: NDArray[np.uint8]
) -> Integers:
    history, *ids = (np.array(part[f"id{n}"], np.int64) for n in range(1, len(below) + 3))
    history -= first_word
    for level, words in zip(below, ids, strict=False):
        history = find_arcs(level, history, words)
    backoffs[history] = to_steps(part["backoff"]).clip(0, 255)
    change = to_steps(np.asarray(part["cost"]) - np.asarray(part["lower_cost"]))
    return make_arcs(history, ids[-1], change)


def _number_branching_arcs(arcs: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """For each 32 arcs: which of them branch, and how many before them do."""
    flags = np.zeros((len(arcs) // 32 + 1) * 32, np.uint8)
    flags[: len(arcs)] = arcs & 1
    masks = np.packbits(flags, bitorder="little").view("<u4")
    counts = np.bitwise_count(masks)
    return np.stack([masks, np.cumsum(counts) - counts], axis=1).astype(np.uint32).ravel()


def _bigram_filter(arcs: NDArray[np.uint32], first_arcs: NDArray[np.int32]) -> NDArray[np.uint32]:
    """A Bloom filter of 8 bits a bigram, laid out like the arcs so that a word's part is local."""
    all_words = np.repeat(np.arange(len(first_arcs) - 1, dtype=np.int32), np.diff(first_arcs))
    blocks = np.zeros(len(all_words) // 4 + 1, np.uint32)
    for start in range(0, len(all_words), _CHUNK):
        words = all_words[start : start + _CHUNK]
        keys = arcs[start : start + len(words)].astype(np.int64) >> KEY_SHIFT
        first = first_arcs[words]
        places = first + ((first_arcs[words + 1] - first) * keys >> KEY_BITS)
        bits = 1 << (keys & 31) | 1 << (keys >> 5 & 31)
        np.bitwise_or.at(blocks, places >> 2, bits.astype(np.uint32))
    return blocks
