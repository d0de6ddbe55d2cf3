"""How well a path's words go together at a distance: the skip-gram and the collocations."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.neighbours import link_of, list_neighbours

from kanaforge.index import format, slots
from kanaforge.index.format import Index, Kind

NO_VECTOR, MEAN_OF_KANJI = format.NO_VECTOR, format.MEAN_OF_KANJI
MAX_KANJI_OF_WORD = format.MAX_KANJI_OF_WORD
CHARACTER_CODES = format.CHARACTER_CODES
COLLOCATION_UNIT = format.ARC_COST_STEP / format.UNITS_PER_NAT
CONTENT_LINK = slots.CONTENT_LINK
NOUN, NAME, VERB, ADJECTIVE = Kind.NOUN, Kind.NAME, Kind.VERB, Kind.ADJECTIVE


class Vectors:
    """The input or the output vectors."""

    def __init__(self, index: Index, rows: Any, class_rows: Any) -> None:
        self.rows, self.class_rows, self.kanji_rows = rows, class_rows, index.kanji_vectors
        self.dimensions = index.settings["dimensions"]
        self._of_path = Memory()

    def load(self, path: Any) -> int:
        """Put each word's vector into `of_path`."""
        dimensions = self.dimensions
        size = path.count * dimensions * cython.sizeof(cython.short)
        self.of_path = cython.cast("short*", self._of_path.reserve(size))
        for number in range(path.count):
            entry, vector = path.words[number].step.entry, self.of_path + number * dimensions
            row = NO_VECTOR if entry.vector == MEAN_OF_KANJI else entry.vector
            own = cython.address(self.rows[row * dimensions])
            shared = cython.address(self.class_rows[entry.word_class * dimensions])
            for place in range(dimensions):
                vector[place] = own[place] + shared[place]
            if entry.vector == MEAN_OF_KANJI:
                self._add_kanji(path, path.words + number, vector)
        return 0

    def _add_kanji(self, path: Any, word: Any, vector: Any) -> None:
        dimensions, count = self.dimensions, 0
        for position in range(word.text_start, word.text_end):
            count += self.kanji_rows[min(path.text[position], CHARACTER_CODES - 1)] != NO_VECTOR
        count = min(count, MAX_KANJI_OF_WORD)
        share, position = cython.cast(cython.short, 256 // max(count, 1)), word.text_start
        while count:
            row = self.kanji_rows[min(path.text[position], CHARACTER_CODES - 1)]
            position += 1
            if row != NO_VECTOR:
                count -= 1
                kanji = cython.address(self.rows[row * dimensions])
                for place in range(dimensions):
                    vector[place] += cython.cast(cython.short, kanji[place] * share + 128) >> 8


class Pairs:
    neighbours: Any

    def __init__(self, index: Index) -> None:
        self.inputs = Vectors(index, index.input_vectors, index.class_input_vectors)
        self.outputs = Vectors(index, index.output_vectors, index.class_output_vectors)
        self.slots = index.slot_vectors
        self.dimensions, self.unit = index.settings["dimensions"], index.settings["skip_gram_unit"]
        self.first_partners = index.first_partners
        self.partners, self.partner_costs = index.partners, index.partner_costs
        self.class_kinds = index.class_kinds
        self._links = Memory()

    def measure(self, path: Any, values: Any) -> int:
        """Add to the values. A pair that lies wholly in the context does not count."""
        if not self.dimensions:
            return 0
        self.inputs.load(path)
        self.outputs.load(path)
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
                cost = self._cost(target, neighbour)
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

    def _cost(self, target: int, neighbour: Any) -> float:
        """In nats: minus the score that the neighbour adds to the target's."""
        dimensions = self.dimensions
        output = self.outputs.of_path + target * dimensions
        other = self.inputs.of_path + neighbour.position * dimensions
        slot = cython.address(self.slots[neighbour.slot * dimensions])
        total = 0
        for place in range(dimensions):
            total += cython.cast(cython.short, other[place] * slot[place]) * output[place]
        cost: float = -total * self.unit
        return cost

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
