"""The skip-gram's training loop. It is seeded and runs on one thread, so it can be repeated.

A word's context is the sum of its neighbours' input vectors, each multiplied by the vector of its
slot. Its score is that context's dot product with its own output vector. Two losses share the
score: noise-contrastive estimation against words drawn by frequency (Mnih and Kavukcuoglu 2013),
and a softmax over the word and its homophones. Rows are updated by AdaGrad.
"""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.neighbours import list_neighbours
from cython.cimports.kanaforge.decoder.prefetching import prefetch
from cython.cimports.kanaforge_pipeline.reranking.sizes import (
    FIRST_KANJI,
    LANES,
    MAX_CANDIDATES,
    MAX_DIMENSIONS,
    NEGATIVES,
    PARTS,
    WINDOW,
)
from cython.cimports.libc.math import expf, sqrtf


class Rows:
    """A table of vectors that learns in place. A word's `parts` are rows of it, or -1."""

    def __init__(self, vectors: Any, squares: Any, rate: float) -> None:
        self.vectors, self.squares, self.rate = vectors, squares, rate
        self.dimensions = vectors.shape[1]

    def prefetch(self, row: int) -> None:
        """Training waits for memory more than it computes."""
        if row >= 0:
            prefetch(cython.address(self.squares[row]))
            for line in range(self.dimensions // LANES):
                prefetch(cython.address(self.vectors[row, line * LANES]))

    def compose(self, parts: Any, vector: Any) -> None:
        """The lemma's row, plus that of the part of speech, plus the mean of the kanji's."""
        _clear(vector, self.dimensions)
        for place in range(PARTS):
            if parts[place] >= 0:
                row = cython.address(self.vectors[parts[place], 0])
                _add(vector, row, _share(parts, place), self.dimensions)

    def learn(self, parts: Any, gradient: Any, scale: float, square: float) -> None:
        """Move a word by `scale` times a gradient whose squared length is `square`."""
        for place in range(PARTS):
            if parts[place] >= 0:
                self.learn_row(parts[place], gradient, scale * _share(parts, place), square)

    def learn_row(self, row: int, gradient: Any, scale: float, square: float) -> None:
        self.squares[row] += scale * scale * square / self.dimensions
        step = self.rate * scale / sqrtf(self.squares[row])
        _add(cython.address(self.vectors[row, 0]), gradient, step, self.dimensions)


class Trainer:
    """`words` is a `TrainingWords`."""

    vectors: Any
    gradients: Any
    candidate_vectors: Any
    context: Any
    context_gradient: Any
    scratch: Any
    slopes: Any
    candidates: Any
    sentence_links: Any
    is_used: Any
    is_target: Any
    neighbours: Any
    drawn: int

    def __init__(self, inputs: Any, outputs: Any, slots: Any, words: Any, seed: int) -> None:
        self.inputs, self.outputs, self.slots = inputs, outputs, slots
        self.dimensions = self.inputs.dimensions
        self.parts, self.links, self.homophones = words.parts, words.links, words.homophones
        self.keep, self.log_counts, self.noise = words.keep, words.log_counts, words.noise
        self.state = seed
        if self.dimensions % LANES or self.dimensions > MAX_DIMENSIONS:
            raise ValueError(f"the trainer is not compiled for {self.dimensions} dimensions")
        if 1 + self.homophones.shape[1] + NEGATIVES > MAX_CANDIDATES:
            raise ValueError("the trainer is not compiled for so many homophones")

    def train(self, words: Any, offsets: Any) -> None:
        """One pass. Sentence i is `words[offsets[i]:offsets[i + 1]]`."""
        with cython.nogil:
            for sentence in range(offsets.shape[0] - 1):
                start, end = offsets[sentence], offsets[sentence + 1]
                while start < end:
                    self._train_window(cython.address(words[start]), min(end - start, WINDOW))
                    start += WINDOW

    def _train_window(self, words: Any, count: int) -> None:
        for position in range(count):
            word = words[position]
            self.sentence_links[position] = self.links[word]
            self.is_used[position] = False
            self.is_target[position] = self._random() < self.keep[word]
            self.inputs.prefetch(self.parts[word, 0])
            if self.is_target[position]:
                self.outputs.prefetch(self.parts[word, 0])
                prefetch(cython.address(self.homophones[word, 0]))
        for position in range(count):
            if self.is_target[position]:
                self._train_word(words, count, position)
        for position in range(count):
            if self.is_used[position]:
                gradient = cython.address(self.gradients[position][0])
                parts = cython.address(self.parts[words[position], 0])
                self.inputs.learn(parts, gradient, 1, _dot(gradient, gradient, self.dimensions))

    def _train_word(self, words: Any, count: int, target: int) -> None:
        size = self.dimensions
        self._choose_candidates(words[target])
        found = list_neighbours(self.sentence_links, count, target, self.neighbours)
        _clear(self.context, size)
        for number in range(found):
            position = self.neighbours[number].position
            if not self.is_used[position]:
                self.is_used[position] = True
                parts = cython.address(self.parts[words[position], 0])
                self.inputs.compose(parts, self.vectors[position])
                _clear(self.gradients[position], size)
            slot = cython.address(self.slots.vectors[self.neighbours[number].slot, 0])
            _add_product(self.context, self.vectors[position], slot, size)
        self._contrast()
        for number in range(found):
            position, row = self.neighbours[number].position, self.neighbours[number].slot
            slot = cython.address(self.slots.vectors[row, 0])
            _add_product(self.gradients[position], self.context_gradient, slot, size)
            if not self._random() & 3:  # the few slots have examples to spare
                _clear(self.scratch, size)
                _add_product(self.scratch, self.context_gradient, self.vectors[position], size)
                self.slots.learn_row(row, self.scratch, 1, _dot(self.scratch, self.scratch, size))

    def _choose_candidates(self, word: int) -> None:
        """The word, its homophones, and then the noise."""
        self.candidates[0], self.rivals = word, 1
        for place in range(self.homophones.shape[1]):
            self.candidates[self.rivals] = self.homophones[word, place]
            self.rivals += self.homophones[word, place] >= 0
        if self.drawn + 2 * NEGATIVES > self.noise.shape[0]:
            self.drawn = self._random() % NEGATIVES
        for place in range(NEGATIVES):
            self.candidates[self.rivals + place] = self.noise[self.drawn + place]
            prefetch(cython.address(self.parts[self.noise[self.drawn + NEGATIVES + place], 0]))
        self.drawn += NEGATIVES
        for place in range(1, self.rivals + NEGATIVES):
            self.outputs.prefetch(self.parts[self.candidates[place], 0])

    def _contrast(self) -> None:
        """Teach the output vectors which candidate is right, and set the context's gradient."""
        size = self.dimensions
        rivals, count = self.rivals, self.rivals + NEGATIVES
        for number in range(count):
            vector = cython.address(self.candidate_vectors[number][0])
            self.outputs.compose(cython.address(self.parts[self.candidates[number], 0]), vector)
            self.slopes[number] = _dot(self.context, vector, size)
        own_slope = NEGATIVES / (NEGATIVES + expf(min(self.slopes[0], 30)))
        for number in range(rivals, count):
            self.slopes[number] = -1 / (1 + NEGATIVES * expf(min(-self.slopes[number], 30)))
        self._add_softmax(rivals)
        self.slopes[0] += own_slope

        _clear(self.context_gradient, size)
        square = _dot(self.context, self.context, size)
        for number in range(count):
            if self.slopes[number] * self.slopes[number] > 1e-5:
                _add(
                    self.context_gradient, self.candidate_vectors[number], self.slopes[number], size
                )
                parts = cython.address(self.parts[self.candidates[number], 0])
                self.outputs.learn(parts, self.context, self.slopes[number], square)

    def _add_softmax(self, count: int) -> None:
        """Turn the first scores into the slopes of a softmax with the log counts as its bias."""
        total = 0
        for number in range(count):
            score = self.slopes[number] + self.log_counts[self.candidates[number]]
            self.slopes[number] = expf(max(min(score, 60), -60))
            total += self.slopes[number]
        for number in range(count):
            self.slopes[number] = (number == 0) - self.slopes[number] / total

    def _random(self) -> int:
        """32 bits from Knuth's linear congruential generator."""
        self.state = self.state * cython.cast(cython.ulonglong, 6364136223846793005) + 1
        bits: int = self.state >> 32
        return bits


def _share(parts: Any, place: int) -> float:
    if place < FIRST_KANJI:
        return 1
    kanji: int = 0
    for other in range(FIRST_KANJI, PARTS):
        kanji += parts[other] >= 0
    return 1.0 / kanji


def _clear(vector: Any, length: int) -> None:
    for place in range(length):
        vector[place] = 0


def _add(total: Any, vector: Any, scale: float, length: int) -> None:
    for place in range(length):
        total[place] += scale * vector[place]


def _add_product(total: Any, one: Any, other: Any, length: int) -> None:
    for place in range(length):
        total[place] += one[place] * other[place]


def _dot(one: Any, other: Any, length: int) -> float:
    """The compiler uses vector instructions only if each lane has a sum of its own."""
    sums = cython.declare(cython.float[16])
    _clear(sums, LANES)
    for block in range(length // LANES):
        _add_product(sums, one + block * LANES, other + block * LANES, LANES)
    total = 0
    for lane in range(4):
        total += (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12])
    return total
