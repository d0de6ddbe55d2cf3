"""Runs the search and the reranking for one query. A decoder serves one thread at a time."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.features import Features
from cython.cimports.kanaforge.decoder.kbest import KBest
from cython.cimports.kanaforge.decoder.lattice import Lattice
from cython.cimports.kanaforge.decoder.listing import list_words, remove_words
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.path import Path
from cython.cimports.kanaforge.decoder.records import INFINITE, NONE, PackedWord
from cython.cimports.kanaforge.decoder.viterbi import Viterbi

from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge.decoder.ngrams import word_ngrams
from kanaforge.decoder.query import OwnWord, Query, SearchLimits
from kanaforge.index import format
from kanaforge.index.format import Index

FEATURES = len(FEATURE_NAMES)
MAIN_WEIGHTS = 5
UNIT = format.UNITS_PER_NAT


class Decoder:
    weight_vector: tuple[float, ...]

    def __init__(self, index: Index) -> None:
        self.lattice = Lattice(index)
        self.viterbi = Viterbi(index, self.lattice, word_ngrams(index))
        self.kbest = KBest(self.viterbi)
        self.path = Path(self.kbest)
        self.features = Features(index)
        self._numbers, self._found = Memory(), Memory()
        size = (MAIN_WEIGHTS + 2 * FEATURES) * cython.sizeof(cython.double)
        self.weights = cython.cast("double*", self._numbers.reserve(size))
        self.values = self.weights + MAIN_WEIGHTS + FEATURES

    def best_surface(self, query: Query, search: SearchLimits, weights: tuple[float, ...]) -> str:
        """Of the k best paths, the one that reranking puts first."""
        self._load(query, search, weights)
        with cython.nogil:
            self._choose()
        surface: str = self.path.text_between(self.context, self.path.length)
        return surface

    def paths(
        self,
        query: Query,
        search: SearchLimits,
        weights: tuple[float, ...],
        with_features: bool = True,
    ) -> list[Any]:
        """In Viterbi's order: the fields of each `KBestPath`, with its words packed last."""
        self._load(query, search, weights)
        with cython.nogil:
            count = self._find_paths(INFINITE)
        paths, names = [], FEATURE_NAMES if with_features else ()
        path = self.path
        for number in range(count):
            rerank_cost = self._rerank_cost(self.found[number])
            if self.lattice.has_scored_text:
                path.load(self.found[number], self.context)
            paths.append(
                (
                    path.text_between(self.context, path.length),
                    (path.unigram + path.bigram + path.unknown_bigram + path.ngram) / UNIT,
                    rerank_cost,
                    path.unigram / UNIT,
                    path.bigram / UNIT,
                    path.unknown_bigram / UNIT,
                    path.unknown_count,
                    path.ngram / UNIT,
                    path.count - path.first,
                    {name: self.values[place] for place, name in enumerate(names)},
                    self._pack_words(),
                )
            )
        return paths

    def last_words(self) -> bytes:
        """The packed words of the path that `best_surface` has just chosen."""
        return self._pack_words()

    def words(self, query: Query, whole: bool = False) -> list[OwnWord]:
        """The lattice's words; if `whole`, only those that cover all of the text."""
        self.lattice.load(query)
        self._fill_lattice()
        words: list[OwnWord] = list_words(self.lattice, whole)
        return words

    def _load(self, query: Query, search: SearchLimits, weights: tuple[float, ...]) -> None:
        self.lattice.load(query)
        self.is_filled = bool(query.banned)
        if self.is_filled:  # otherwise later, without the GIL
            self._fill_lattice()
            remove_words(self.lattice, query.banned)
        self.context = query.context
        self.k, self.beam = search.k, search.beam
        self.margin = int(min(search.margin * UNIT, INFINITE >> 6))
        self.slack = int(min(search.slack * UNIT, INFINITE >> 6))
        self.clear_lead = int(min(search.clear_lead * UNIT, INFINITE))
        if min(self.k, self.beam) < 1 or min(self.margin, self.slack, self.clear_lead) < 0:
            raise ValueError(f"{search} finds nothing")
        if weights is not self.weight_vector:
            if len(weights) != MAIN_WEIGHTS + FEATURES:
                raise ValueError("the weights do not match the features")
            for place in range(MAIN_WEIGHTS + FEATURES):
                self.weights[place] = weights[place]
            self.weight_vector = weights

    def _fill_lattice(self) -> int:
        self.lattice.add_dictionary_words()
        self.lattice.add_unknown_katakana()
        return 0

    def _find_paths(self, reach: int) -> int:
        """Up to k paths, within `reach` of the best."""
        if not self.is_filled:
            self._fill_lattice()
        self.viterbi.search(self.beam, self.margin, self.slack, self.context, self.k, True)
        self.kbest.begin(self.k)
        self.found = cython.cast("int*", self._found.reserve(self.k * cython.sizeof(cython.int)))
        for count in range(self.k):
            self.found[count] = self.kbest.next_path()
            if self.found[count] == NONE:
                return count
            suffixes = self.kbest.suffixes
            if suffixes[self.found[count]].total - suffixes[self.found[0]].total > reach:
                return count
        return self.k

    def _choose(self) -> int:
        """Loads the path that reranking puts first."""
        count = self._find_paths(self.clear_lead)
        best, lowest = 0, 0.0
        for number in range(count if count > 1 else 0):
            cost = self._rerank_cost(self.found[number])
            if number == 0 or cost < lowest:
                best, lowest = number, cost
        self.path.load(self.found[best], self.context)
        return 0

    def _rerank_cost(self, suffix: int) -> float:
        """Loads the path, with each word's `scored_as` text, and its features' values."""
        self.lattice.writes_scored_text = True
        self.path.load(suffix, self.context)
        self.lattice.writes_scored_text = False
        self.features.measure(self.path, self.values)
        fallbacks = 0.0
        for number in range(self.path.first, self.path.count + 1):
            step = self.path.words[number].step
            if step.order == 1:
                fallbacks += min(step.bigram / UNIT, self.weights[4])
        cost: float = (
            self.path.unigram / UNIT
            + self.weights[0] * self.path.bigram / UNIT
            + self.weights[1] * fallbacks
            + self.weights[2] * (self.path.count - self.path.first)
            + self.weights[3] * self.path.ngram / UNIT
        )
        for feature in range(FEATURES):
            cost += self.weights[MAIN_WEIGHTS + feature] * self.values[feature]
        return cost

    def _pack_words(self) -> bytes:
        """As `PackedWord` records. Few callers want the words, so no objects are made for them."""
        count = self.path.count + 1 - self.path.first
        packed = bytearray(count * cython.sizeof(PackedWord))
        words = cython.cast("PackedWord*", cython.cast("char*", packed))
        for number in range(count):
            word, into = self.path.words + self.path.first + number, words + number
            into.start, into.end = word.start, word.end
            into.text_start = word.text_start - self.context
            into.text_end = word.text_end - self.context
            entry = word.step.entry
            into.word, into.word_class, into.vector = entry.word, entry.word_class, entry.vector
            into.unigram, into.bigram = word.step.unigram, word.step.bigram
            into.ngram, into.order = word.step.ngram, word.step.order
        return bytes(packed)
