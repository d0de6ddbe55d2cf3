"""The decoder's costs for sentences that are already split into words."""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.kanaforge.decoder.records import History, Step
from numpy.typing import ArrayLike, NDArray

from kanaforge.decoder.ngrams import word_ngrams
from kanaforge.index.format import UNITS_PER_NAT, Index
from kanaforge_schemas.words import EOS_ID, OTHER_CLASS, UNKNOWN_ID


class WordCosts(NamedTuple):
    """One item for each word and for each closing `<eos>`, which counts in full here."""

    unigram_cost: NDArray[np.float64]
    bigram_cost: NDArray[np.float64]
    """The bigram term, whether the bigram was known or fell back."""
    ngram_cost: NDArray[np.float64]
    order: NDArray[np.int32]


def score_sentences(index: Index, word_ids: ArrayLike, offsets: ArrayLike) -> WordCosts:
    """Sentence i is `word_ids[offsets[i]:offsets[i + 1]]`; -1 is an unknown word.

    The ids are those of the `vocabulary` table. A word that pruning has dropped is unknown too.
    """
    bounds = np.asarray(offsets)
    words = np.asarray(word_ids, np.int32)[bounds[0] : bounds[len(bounds) - 1]]
    words = np.insert(words, bounds[1:] - bounds[0], EOS_ID)
    has_word = index.vocabulary_mask()
    if ((words < UNKNOWN_ID) | (words >= len(has_word))).any():
        raise ValueError("a word id is not in this index's vocabulary")
    known = (words != UNKNOWN_ID) & has_word[words]
    words = np.where(known, np.cumsum(has_word)[words] - 1, UNKNOWN_ID).astype(np.int32)
    classes = np.where(known, index.word_classes[words], OTHER_CLASS).astype(np.uint16)
    unigram = np.where(known, index.words.unigram_costs[words], index.settings["unknown_word_cost"])
    parts = np.empty((3, len(words)), np.int32)
    _score(word_ngrams(index), words, classes, parts)
    bigram, ngram = parts[:2] / UNITS_PER_NAT
    return WordCosts(unigram / UNITS_PER_NAT, bigram, ngram, parts[2])


def _score(ngrams: Any, words: Any, classes: Any, parts: Any) -> None:
    history = cython.declare(History)
    step = cython.declare(Step)
    ngrams.begin(cython.address(history))
    for place in range(words.shape[0]):
        ngrams.follow(cython.address(history), words[place], classes[place], cython.address(step))
        parts[0, place], parts[1, place], parts[2, place] = step.bigram, step.ngram, step.order
