"""The skip-gram's cost for a pair of words in a path."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.prefetching import prefetch
from cython.cimports.kanaforge.decoder.skip_gram import CACHE_LINE, RECENT_BITS, Recipe

from kanaforge.index import format
from kanaforge.index.format import Index

NO_VECTOR, MEAN_OF_KANJI = format.NO_VECTOR, format.MEAN_OF_KANJI
MAX_KANJI_OF_WORD = format.MAX_KANJI_OF_WORD
CHARACTER_CODES = format.CHARACTER_CODES


class SkipGram:
    """It remembers recent pairs, since the paths of one input have most of theirs in common."""

    recent: Any

    def __init__(self, index: Index) -> None:
        self.inputs, self.class_inputs = index.input_vectors, index.class_input_vectors
        self.outputs, self.class_outputs = index.output_vectors, index.class_output_vectors
        self.slots, self.kanji_rows = index.slot_vectors, index.kanji_vectors
        self.dimensions, self.unit = index.settings["dimensions"], index.settings["skip_gram_unit"]
        self._recipes, self._vectors = Memory(), Memory()

    def load(self, path: Any) -> int:
        """Take up a path. Its words' vectors are made when a pair needs them."""
        size = path.count * cython.sizeof(Recipe)
        self.recipes = cython.cast("Recipe*", self._recipes.reserve(size))
        size = path.count * 2 * self.dimensions * cython.sizeof(cython.short)
        self.vectors = cython.cast("short*", self._vectors.reserve(size))
        for number in range(path.count):
            word = path.words + number
            rows = self._rows(path, word)
            self.recipes[number].parts = rows << 16 | word.step.entry.word_class
            self.recipes[number].is_made = False
            first = cython.cast(cython.int, rows & 0xFFFF) * self.dimensions
            for line in range(self.dimensions // CACHE_LINE):
                prefetch(cython.address(self.inputs[first + line * CACHE_LINE]))
                prefetch(cython.address(self.outputs[first + line * CACHE_LINE]))
        return 0

    def cost(self, target: int, other: int, slot: int) -> float:
        """In nats: minus the score that the path's word `other` adds to that of `target`."""
        own, others = self.recipes[target].parts, self.recipes[other].parts
        golden = 0x9E3779B97F4A7C15
        mixed = ((own * golden + others) * golden + slot) * golden
        pair = self.recent + (mixed >> 64 - RECENT_BITS)
        if (pair.target ^ own) | (pair.other ^ others) | (pair.slot ^ slot + 1):
            pair.target, pair.other, pair.slot = own, others, slot + 1
            pair.score = self._score(target, other, slot)
        cost: float = -pair.score * self.unit
        return cost

    def _rows(self, path: Any, word: Any) -> int:
        """A word's own row, or those of its first kanji."""
        rows: int = word.step.entry.vector
        if word.step.entry.vector == MEAN_OF_KANJI:
            rows = count = 0
            for position in range(word.text_start, word.text_end):
                row = self.kanji_rows[min(path.text[position], CHARACTER_CODES - 1)]
                if row != NO_VECTOR and count < MAX_KANJI_OF_WORD:
                    rows, count = rows << 16 | row, count + 1
        return rows

    def _score(self, target: int, other: int, slot: int) -> int:
        dimensions = self.dimensions
        output, neighbour = self._made(target) + dimensions, self._made(other)
        weights = cython.address(self.slots[slot * dimensions])
        total = 0
        for place in range(dimensions):
            total += cython.cast(cython.short, neighbour[place] * weights[place]) * output[place]
        return total

    def _made(self, number: int) -> Any:
        """A word's input vector, followed by its output vector."""
        recipe, size = self.recipes + number, self.dimensions
        vectors = self.vectors + 2 * number * size
        if not recipe.is_made:
            rows, class_rows = cython.address(self.inputs[0]), cython.address(self.class_inputs[0])
            _mix(recipe.parts, rows, class_rows, size, vectors)
            rows = cython.address(self.outputs[0])
            _mix(recipe.parts, rows, cython.address(self.class_outputs[0]), size, vectors + size)
            recipe.is_made = True
        return vectors


def _mix(parts: int, rows: Any, class_rows: Any, dimensions: int, vector: Any) -> None:
    """Write a class's vector plus the mean of up to three rows."""
    shared, rest = class_rows + (parts & 0xFFFF) * dimensions, parts >> 16
    count = 1 + (rest >> 16 > 0) + (rest >> 32 > 0)
    if count == 1:
        row = rows + rest * dimensions
        for place in range(dimensions):
            vector[place] = shared[place] + row[place]
        return
    for place in range(dimensions):
        vector[place] = shared[place]
    share = cython.cast(cython.short, 256 // count)
    while rest:
        row, rest = rows + (rest & 0xFFFF) * dimensions, rest >> 16
        for place in range(dimensions):
            vector[place] += cython.cast(cython.short, row[place] * share + 128) >> 8
