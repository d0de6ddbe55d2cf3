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
ADVERB = Kind.ADVERB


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
        size = 2 * path.count * cython.sizeof(cython.int)
        links = cython.cast("int*", self._links.reserve(size))
        self.nouns, noun = links + path.count, -1
        for number in range(path.count):
            entry = path.words[number].step.entry
            kind = self.class_kinds[entry.word_class]
            links[number] = link_of(entry.vector, kind)
            self.nouns[number] = noun if kind in (VERB, ADJECTIVE) else -1
            if kind in (NOUN, NAME):
                noun = number
        for target in range(path.count):
            found = list_neighbours(links, path.count, target, self.neighbours)
            for number in range(found):
                neighbour = cython.address(self.neighbours[number])
                if max(target, neighbour.position) < path.first:
                    continue
                cost = self.skip_gram.cost(target, neighbour.position, neighbour.slot)
                if neighbour.rank:
                    self._add_content_pair(path, target, neighbour, cost, values)
                elif links[target] == CONTENT_LINK:
                    values.skip_gram_adjacent += cost
                else:
                    values.skip_gram_function += cost
        return 0

    def _add_content_pair(
        self, path: Any, target: int, neighbour: Any, cost: float, values: Any
    ) -> None:
        """Each pair comes twice, once with each word as the target."""
        left, right = min(target, neighbour.position), max(target, neighbour.position)
        first, second = path.words[left].step.entry, path.words[right].step.entry
        is_predicate = self.nouns[right] == left
        is_adjective = is_predicate and self.class_kinds[second.word_class] == ADJECTIVE
        if neighbour.rank == 1:
            values.skip_gram += cost
        else:
            values.skip_gram_far += cost
        values.skip_gram_adjective += cost * (is_adjective and right - left > 2)
        if target == right:
            collocation = self._collocation(first.vector, second.vector)
            values.content_pairs += 1
            values.adjective_pairs += is_adjective
            values.predicate_collocations += collocation * is_predicate
            values.collocations += collocation * (not is_predicate)
            values.adverb_collocations += collocation * (
                self.class_kinds[first.word_class] == ADVERB
            )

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
