"""The lexicon's trie in the directions that conversion does not need: down a prefix, and back up.

Nodes lie breadth first, and entries in the order of their nodes. So whatever is below a node is
one run at each depth, and a binary search leads from an entry to its node and on to its parent.
"""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.lattice import Lattice
from cython.cimports.kanaforge.decoder.lexicon_walk import MAX_DEPTH
from cython.cimports.kanaforge.decoder.records import NONE

from kanaforge.index import format
from kanaforge.index.format import Index
from kanaforge.text.kana import to_katakana

KANA_KEY = format.KANA_KEY
KANA_CODES = format.KANA_CODES
AS_TYPED = format.AS_TYPED
AS_KATAKANA = format.AS_KATAKANA
REMEMBERED = 50_000


class LexiconWalk:
    """Entries are known by their numbers. `readings` has those that are typed in kana."""

    first_nodes: Any
    first_entries: Any
    readings: Any
    _spelled: dict[int, tuple[str, str]]

    def __init__(self, index: Index) -> None:
        self.lattice = Lattice(index)
        self.entries = cython.cast("LexiconEntry*", cython.address(self.lattice.entry_bytes[0]))
        self._spelled = {}
        node = 0
        for depth in range(MAX_DEPTH + 2):
            self.first_nodes[depth] = node
            self.first_entries[depth] = self.lattice._first(node, 1)
            node = self.lattice._first(node, 0)
        self.entry_count = self.first_entries[MAX_DEPTH + 1]
        first = self.first_nodes[1]
        while first < self.first_nodes[2] and self.lattice.labels[first] < KANA_KEY:
            first += 1
        end = first
        while end < self.first_nodes[2] and self.lattice.labels[end] < KANA_KEY + KANA_CODES:
            end += 1
        self.below(first, end, 1, cython.address(self.readings))

    def find(self, keys: Any, length: int) -> int:
        """The node of a lattice's keys, or NONE."""
        node = 0
        for place in range(length):
            node = self.lattice._child(node, keys[place])
            if node == NONE:
                break
        return node

    def below(self, first: int, end: int, depth: int, subtree: Any) -> None:
        """The entries of the nodes from `first` to `end`, at `depth`, and of all below them."""
        for each in range(MAX_DEPTH + 1):
            subtree.first[each] = subtree.end[each] = 0
            if each >= depth and first < end:
                subtree.first[each] = self.lattice._first(first, 1)
                subtree.end[each] = self.lattice._first(end, 1)
                first, end = self.lattice._first(first, 0), self.lattice._first(end, 0)

    def depth(self, entry: int) -> int:
        """The length of an entry's reading."""
        depth = 0
        while self.first_entries[depth + 1] <= entry:
            depth += 1
        return depth

    def spell(self, entry: int) -> tuple[str, str]:
        """An entry's reading and surface."""
        if (known := self._spelled.get(entry)) is not None:
            return known
        depth = self.depth(entry)
        node = self._last_node_up_to(entry, 1, depth)
        reading = ""
        while depth:
            label = cython.cast(cython.int, self.lattice.labels[node])
            if label == KANA_KEY + KANA_CODES - 1:
                label = ord("ー")
            elif KANA_KEY < label < KANA_KEY + KANA_CODES:
                label += ord("ぁ") - KANA_KEY - 1
            reading = chr(label) + reading
            depth -= 1
            node = self._last_node_up_to(node, 0, depth)
        text, length = self.entries[entry].text, self.entries[entry].length
        if text == AS_TYPED:
            surface = reading
        elif text == AS_KATAKANA:
            surface = to_katakana(reading)
        else:
            units = cython.cast("char*", cython.address(self.lattice.surfaces[text]))
            surface = units[: 2 * length].decode("utf-16-le")
        if len(self._spelled) >= REMEMBERED:
            self._spelled.clear()
        self._spelled[entry] = spelled = reading, surface
        return spelled

    def _last_node_up_to(self, value: int, column: int, depth: int) -> int:
        """The node at a depth that has this child (column 0) or this entry (column 1)."""
        node: int = self.first_nodes[depth]
        width = self.first_nodes[depth + 1] - node
        while width > 1:
            half = width >> 1
            node += half if self.lattice._first(node + half, column) <= value else 0
            width -= half
        return node
