"""How well a path's words go together at a distance: the skip-gram and the collocations."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.neighbours import link_of, list_neighbours
from cython.cimports.kanaforge.decoder.skip_gram import SkipGram

from kanaforge.index import format, slots
from kanaforge.index.format import Index, Kind

MEAN_OF_KANJI = format.MEAN_OF_KANJI
COLLOCATION_UNIT = format.ARC_COST_STEP / format.UNITS_PER_NAT
CONTENT_LINK = slots.CONTENT_LINK
NOUN, NAME, VERB, ADJECTIVE = Kind.NOUN, Kind.NAME, Kind.VERB, Kind.ADJECTIVE


class Pairs:
    neighbours: Any

    def __init__(self, index: Index) -> None:
        self.skip_gram = SkipGram(index)
        self.first_partners = index.first_partners
        self.partners, self.partner_costs = index.partners, index.partner_costs
        self.class_kinds = index.class_kinds
        self._links = Memory()

    def measure(self, path: Any, values: Any) -> int:
        """Add to the values. A pair that lies wholly in the context does not count."""
        if not self.skip_gram.dimensions:
            return 0
        self.skip_gram.load(path)
        links = cython.cast("int*", self._links.reserve(path.count * cython.sizeof(cython.int)))
        for number in range(path.count):
            entry = path.words[number].step.entry
            links[number] = link_of(entry.vector, self.class_kinds[entry.word_class])
        for target in range(path.count):
            found = list_neighbours(links, path.count, target, self.neighbours)
            for number in range(found):
                neighbour = cython.address(self.neighbours[number])
                if max(target, neighbour.position) < path.first:
                    continue
                cost = self.skip_gram.cost(target, neighbour.position, neighbour.slot)
                if neighbour.rank == 1:
                    values.skip_gram += cost
                elif neighbour.rank > 1:
                    values.skip_gram_far += cost
                elif links[target] == CONTENT_LINK:
                    values.skip_gram_adjacent += cost
                else:
                    values.skip_gram_function += cost
            if target >= path.first:
                self._add_collocations(path, target, found, values)
        return 0

    def _add_collocations(self, path: Any, target: int, found: int, values: Any) -> None:
        """Of a word with the content words before it."""
        entry = path.words[target].step.entry
        kind = self.class_kinds[entry.word_class]
        seeks_noun = kind in (VERB, ADJECTIVE)
        for number in range(found):
            if not self.neighbours[number].rank or self.neighbours[number].position > target:
                continue
            other = path.words[self.neighbours[number].position].step.entry
            cost = self._collocation(entry.vector, other.vector)
            values.content_pairs += 1
            if seeks_noun and self.class_kinds[other.word_class] in (NOUN, NAME):
                seeks_noun = False
                values.predicate_collocations += cost
                values.adjective_pairs += kind == ADJECTIVE
            else:
                values.collocations += cost

    def _collocation(self, one: int, other: int) -> float:
        high, low = max(one, other), min(one, other)
        if high == MEAN_OF_KANJI:
            return 0
        first, end = self.first_partners[high], self.first_partners[high + 1]
        while end - first > 1:
            middle = first + end >> 1
            if self.partners[middle] <= low:
                first = middle
            else:
                end = middle
        found: float = 0.0
        if first < end and self.partners[first] == low:
            found = self.partner_costs[first] * COLLOCATION_UNIT
        return found
