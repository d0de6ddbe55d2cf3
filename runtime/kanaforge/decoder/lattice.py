"""Every word that may stand at each stretch of the input."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.prefetching import prefetch
from cython.cimports.kanaforge.decoder.records import NONE, LatticeSpan, LexiconEntry

from kanaforge.decoder.query import Query
from kanaforge.index import format
from kanaforge.index.format import Index
from kanaforge.text import kana

AS_TYPED = format.AS_TYPED
AS_KATAKANA = format.AS_KATAKANA
FIRST_OWN_TEXT = AS_KATAKANA - 1  # from here down, an entry's `text` points into the lattice's text
KANA_KEY = format.KANA_KEY
KANA_CODES = format.KANA_CODES
KATAKANA_COST_STEP = format.ARC_COST_STEP
KATAKANA_SHIFT = kana.KATAKANA_SHIFT
NODE_BLOCK_BITS = format.NODE_BLOCK_BITS
MAX_KATAKANA = 16
# Kana that cost more than this to spell do not sound like a foreign word, however they go on.
KANA_COST = 3 * format.UNITS_PER_NAT
KATAKANA_SLACK = 8 * format.UNITS_PER_NAT


class Lattice:
    unknown_kana: Any
    unknown_character: Any
    unknown_katakana: Any

    def __init__(self, index: Index) -> None:
        self.labels = index.labels
        self.node_bases = index.node_bases
        self.node_offsets = index.node_offsets
        self.entry_bytes = index.entries
        self.surfaces = index.surfaces
        self.katakana_costs = index.katakana_costs
        _fill(cython.address(self.unknown_kana), (AS_TYPED, *index.settings["unknown_kana"]))
        _fill(
            cython.address(self.unknown_character), (AS_TYPED, *index.settings["unknown_character"])
        )
        _fill(cython.address(self.unknown_katakana), (AS_KATAKANA, *index.settings["katakana"]))
        self._text, self._keys, self._reach = Memory(), Memory(), Memory()
        self._spans, self._ends, self._own_entries = Memory(), Memory(), Memory()

    def load(self, query: Query) -> None:
        """Start over with a query's text, boundaries and own words."""
        text: str = cython.cast(str, query.text)
        lookup: str = cython.cast(str, query.lookup)
        written: bytes = cython.cast(bytes, query.written)
        self.length = self.text_length = length = cython.cast(cython.int, len(text))
        if len(lookup) != length or (written and len(written) != length):
            raise ValueError("a query's text, lookup and written differ in length")
        self._reserve_text(length)
        size = length * cython.sizeof(cython.ushort)
        self.keys = cython.cast("unsigned short*", self._keys.reserve(size))
        self.reach = cython.cast("int*", self._reach.reserve(length * cython.sizeof(cython.int)))
        size = 2 * cython.sizeof(cython.int) * (length + 1)
        self.first_span = cython.cast("int*", self._ends.reserve(size))
        self.last_span = self.first_span + length + 1
        offers = ((0, query.words), *query.offers)
        own: int = MAX_KATAKANA * length
        for offer in offers:
            own += len(offer[1])
        own *= cython.sizeof(LexiconEntry)
        self.own_entries = cython.cast("LexiconEntry*", self._own_entries.reserve(own))
        self.span_count = self.own_count = 0
        self.has_scored_text = self.writes_scored_text = False

        for position in range(length):
            self.text[position] = ord(text[position])
            self.keys[position] = _key(
                ord(lookup[position]), len(written) > 0 and written[position] > 0
            )
            self.reach[position] = length
            self.first_span[position + 1] = NONE
        start = 0
        for boundary in query.boundaries:
            end = cython.cast(cython.int, min(boundary, length))
            while start < end:
                self.reach[start] = end
                start += 1
        for offset, words in offers:
            for word in words:
                self._add_own_word(offset, cython.cast(tuple, word))

    def add_dictionary_words(self) -> int:
        entries = cython.cast("LexiconEntry*", cython.address(self.entry_bytes[0]))
        # The trie is walked from many starts in step, so that their waits for memory overlap.
        starts = cython.declare(cython.int[32])
        nodes = cython.declare(cython.int[32])
        most = cython.declare(cython.int, cython.sizeof(starts) // cython.sizeof(cython.int))
        walks = cython.declare(cython.int)
        going_on = cython.declare(cython.int)
        start = cython.declare(cython.int)
        node = cython.declare(cython.int)
        for block in range((self.length + most - 1) // most):
            walks, depth = min(most, self.length - block * most), 0
            for walk in range(walks):
                starts[walk], nodes[walk] = block * most + walk, 0
            while walks:
                depth += 1
                going_on = 0
                for walk in range(walks):
                    start = starts[walk]
                    if start + depth <= self.reach[start]:
                        node = self._child(nodes[walk], self.keys[start + depth - 1])
                        starts[going_on], nodes[going_on] = start, node
                        prefetch(cython.address(self.node_offsets[2 * max(node, 0)]))
                        going_on += node != NONE
                walks = going_on
                for walk in range(walks):
                    start, node = starts[walk], nodes[walk]
                    first = self._first(node, 1)
                    count = self._first(node + 1, 1) - first
                    prefetch(cython.address(self.labels[self._first(node, 0)]))
                    if count:
                        prefetch(entries + first)
                        self._add_span(start, start + depth, entries + first, count)
        for start in range(self.length):  # so that there always is a path
            entry = cython.address(self.unknown_character)
            if KANA_KEY <= self.keys[start] < KANA_KEY + KANA_CODES:
                entry = cython.address(self.unknown_kana)
            self._add_span(start, start + 1, entry, 1)
        return 0

    def add_unknown_katakana(self) -> int:
        """Any run of kana may be a foreign word, at the cost of spelling it out."""
        for start in range(self.length if self.katakana_costs.shape[0] else 0):
            cost = self.unknown_katakana.cost
            before_last = last = 0
            for end in range(start + 1, min(self.reach[start], start + MAX_KATAKANA) + 1):
                code = self.keys[end - 1] - KANA_KEY
                if not 0 < code < KANA_CODES:
                    break
                cost += self._katakana_cost(before_last, last, code)
                before_last, last = last, code
                if cost - self.unknown_katakana.cost > KATAKANA_SLACK + KANA_COST * (end - start):
                    break
                if before_last:
                    entry = self.own_entries + self.own_count
                    entry[0] = self.unknown_katakana
                    entry.cost = cost + self._katakana_cost(before_last, last, 0)
                    self.own_count += 1
                    self._add_span(start, end, entry, 1)
        return 0

    def write_surface(self, entry: Any, span: Any, surface: Any) -> int:
        """Write an entry's characters, at most its length plus the span's; give their number."""
        length = 0
        if entry.text >= 0:
            for place in range(entry.text, entry.text + entry.length):
                unit = self.surfaces[place]
                if 0xDC00 <= unit < 0xE000:  # the second half of a UTF-16 pair
                    surface[length - 1] = (surface[length - 1] - 0xD7C0 << 10) + unit - 0xDC00
                else:
                    surface[length] = unit
                    length += 1
        elif entry.text <= FIRST_OWN_TEXT:
            own, length = self.text + (FIRST_OWN_TEXT - entry.text), entry.length
            if self.writes_scored_text and own[length]:
                own, length = own + length + 1, own[length]
            for place in range(length):
                surface[place] = own[place]
        else:
            length = span.end - span.start
            for place in range(length):
                surface[place] = self.text[span.start + place]
                if entry.text == AS_KATAKANA and surface[place] != ord("ー"):
                    surface[place] += KATAKANA_SHIFT
        return length

    def displaced_word(self, entry: Any) -> int:
        """The id of the word that an entry is scored as, or -1 if it is scored as itself."""
        if entry.text <= FIRST_OWN_TEXT and self.text[FIRST_OWN_TEXT - entry.text + entry.length]:
            word: int = entry.word
            return word
        return -1

    def ends_sentence(self, position: int) -> bool:
        """Whether a new sentence starts at this position, inside the input."""
        if position >= self.length or self.keys[position] in (0x300D, 0x300F, 0x29):  # 」 』 )
            return False
        before, after = self.keys[position - 1], self.keys[position]
        stops = before in (0x3002, 0x21, 0x3F, 0x0A)  # 。 ! ? and a line break
        return stops and after not in (0x3002, 0x21, 0x3F)

    def _add_own_word(self, offset: int, word: tuple[Any, ...]) -> None:
        """Its text is stored as the surface, the length of `scored_as`, and `scored_as`."""
        start, end, surface, word_id, word_class, cost, vector, scored_as = word
        start, end = offset + start, offset + end
        if not 0 <= start < end <= self.length or len(surface) > 0xFFFF:
            raise ValueError("a query's word does not fit its text")
        if end > self.reach[start]:
            return
        scored_length = min(len(scored_as), end - start)
        self._reserve_text(self.text_length + len(surface) + 1 + scored_length)
        entry = self.own_entries + self.own_count
        entry.text, entry.length = FIRST_OWN_TEXT - self.text_length, len(surface)
        entry.word, entry.word_class, entry.cost, entry.vector = word_id, word_class, cost, vector
        self._append_text(surface, len(surface))
        self.text[self.text_length] = scored_length
        self.text_length += 1
        self._append_text(scored_as, scored_length)
        self.has_scored_text |= scored_length > 0
        self.own_count += 1
        self._add_span(start, end, entry, 1)

    def _reserve_text(self, length: int) -> None:
        size = length * cython.sizeof(cython.uint)
        self.text = cython.cast("unsigned int*", self._text.reserve(size))

    def _append_text(self, text: str, length: int) -> None:
        for place in range(length):
            self.text[self.text_length + place] = ord(text[place])
        self.text_length += length

    def _add_span(self, start: int, end: int, entries: Any, count: int) -> int:
        number = self.span_count
        size = (number + 1) * cython.sizeof(LatticeSpan)
        if size >= self._spans.size:
            self.spans = cython.cast("LatticeSpan*", self._spans.reserve(size))
        span = self.spans + number
        span.entries, span.count, span.start, span.end, span.next = entries, count, start, end, NONE
        if self.first_span[end] == NONE:
            self.first_span[end] = number
        else:
            self.spans[self.last_span[end]].next = number
        self.last_span[end], self.span_count = number, number + 1
        return 0

    def _first(self, node: int, column: int) -> int:
        """A node's first child (column 0) or first entry (column 1)."""
        base: int = self.node_bases[2 * (node >> NODE_BLOCK_BITS) + column]
        offset: int = self.node_offsets[2 * node + column]
        return base + offset

    def _child(self, node: int, key: int) -> int:
        first = self._first(node, 0)
        width = self._first(node + 1, 0) - first
        if not width:
            return -1
        while width > 1:
            half = width >> 1
            first += half if self.labels[first + half] <= key else 0
            width -= half
        return first if self.labels[first] == key else -1

    def _katakana_cost(self, before_last: int, last: int, code: int) -> int:
        stored: int = self.katakana_costs[(before_last * KANA_CODES + last) * KANA_CODES + code]
        return stored * KATAKANA_COST_STEP


def _key(character: int, is_written: bool) -> int:
    """A character's label in the trie; see `KANA_KEY` in `index/format.py`."""
    if not is_written and ord("ぁ") <= character <= ord("ゖ"):
        return KANA_KEY + 1 + character - ord("ぁ")
    if not is_written and character == ord("ー"):
        return KANA_KEY + KANA_CODES - 1
    return 0xFFFD if character > 0xFFFF or 0xD800 <= character < 0xE000 else character


def _fill(entry: Any, values: tuple[int, ...]) -> None:
    entry.word = NONE
    entry.text, entry.word_class, entry.cost = values
