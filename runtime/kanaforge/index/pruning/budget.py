"""Finds the price at which an index just fits a size. `worth.py` explains the measure."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.file import index_bytes
from kanaforge.index.format import Index
from kanaforge.index.pruning.lexicon import LexiconPruner
from kanaforge.index.pruning.ngrams import NgramPruner
from kanaforge.index.pruning.vectors import VectorPruner
from kanaforge.index.pruning.worth import count_before
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.words import UNKNOWN_ID

MEGABYTE = 1_000_000

# How much a nat of each n-gram model counts. A word's counts more, the more rivals it has.
LEAST_WORD_SAY = 0.1
AMBIGUOUS_WORD_SAY = 2.0
CHARACTER_SAY = 0.02
CLASS_SAY = 0.025

_PRICES = np.geomspace(1e-16, 1, 4096, dtype=np.float32)
_CLOSE_ENOUGH = 0.99
_FAIRLY_CLOSE = 0.95


def prune_index(index: Index, max_mb: float, other_bytes: int = 0) -> Index:
    """What is worth most, in a file that takes at most `max_mb` together with `other_bytes`.

    An index that fits is returned as it is.
    """
    room = max_mb * MEGABYTE - other_bytes
    if index_bytes(index) <= room:
        return index
    pruner = _Pruner(index)
    too_low, enough = -1, len(_PRICES) - 1
    best = pruner.keep(_PRICES[enough])
    if (least := index_bytes(best)) > room:
        least_mb = math.ceil(10 * (min(least, index_bytes(index)) + other_bytes) / MEGABYTE) / 10
        raise InputError(f"{max_mb:g} MB is too small for this model: the least is {least_mb} MB")

    # Packing takes long, so estimates choose the next price, corrected by the last true size.
    wanted = max((1 + _CLOSE_ENOUGH) / 2 * room - least, 0)
    estimates = pruner.estimate_sizes()
    scale = (index_bytes(index) - least) / max(estimates[0], 1)
    pruner.expect(_PRICES[np.count_nonzero(estimates * scale > wanted)])
    estimates = pruner.estimate_sizes()
    while enough - too_low > 1 and index_bytes(best) < _CLOSE_ENOUGH * room:
        place = int(np.count_nonzero(estimates * scale > wanted))
        if not too_low < place < enough:
            if index_bytes(best) >= _FAIRLY_CLOSE * room:
                break  # many items are worth the same, and they stay or go together
            place = (too_low + enough) // 2
        pruned = pruner.keep(_PRICES[place])
        if (size := index_bytes(pruned)) <= room:
            best, enough = pruned, place
        else:
            too_low = place
        scale = (size - least) / max(estimates[place], 1)
    return best


class _Pruner:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._lexicon = lexicon = LexiconPruner(index)
        self._vectors = VectorPruner(index, lexicon.entries["vector"], lexicon.probability)
        word_say = LEAST_WORD_SAY + AMBIGUOUS_WORD_SAY * lexicon.ambiguity
        self._words = NgramPruner(index.words, word_say, lexicon.word_frequency)
        self._characters = NgramPruner(index.characters, CHARACTER_SAY)
        self._classes = NgramPruner(index.classes, CLASS_SAY)

    def estimate_sizes(self) -> NDArray[np.float64]:
        """At each of the prices, without the parts that are never pruned."""
        sizes = np.zeros(len(_PRICES))
        for part in (self._lexicon, self._vectors, self._words, self._characters, self._classes):
            for worth, bytes_each in part.items:
                sizes += bytes_each * (len(worth) - np.searchsorted(np.sort(worth), _PRICES))
        sizes -= sizes[-1]
        return sizes

    def expect(self, price: float) -> None:
        for model in (self._words, self._characters, self._classes):
            model.expect(price)

    def keep(self, price: float) -> Index:
        index, words = self._index, self._lexicon.kept_words(price)
        vectors = self._vectors.keep(price)
        ids = count_before(words)
        class_words = {
            name: [word if word == UNKNOWN_ID else int(ids[word]), *rest]
            for name, (word, *rest) in index.settings["class_words"].items()
        }
        of_vocabulary = index.vocabulary_mask()
        of_vocabulary[of_vocabulary.copy()] = words
        arrays = vectors.arrays | self._lexicon.keep(price, vectors.new_rows)
        return replace(
            index,
            **arrays,
            words=self._words.keep(price, words),
            characters=self._characters.keep(price),
            classes=self._classes.keep(price),
            word_classes=index.word_classes[words],
            word_traits=index.word_traits.reshape(len(words), -1)[words].ravel(),
            kept_words=np.packbits(of_vocabulary),
            settings=index.settings | vectors.settings | {"class_words": class_words},
        )
