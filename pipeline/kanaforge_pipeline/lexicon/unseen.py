"""How likely a word is, judged by all but its own count.

Good-Turing: the words that the corpus lacks will be used, together, as much as those that it has
once. That holds within any group of words, so a word's expected count is a product of factors,
one for each way of grouping, fitted so that it holds in all groups at once.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.lexicon import utf16
from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.lexicon.rows import Origin, matches, numbered
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats

Groups = NDArray[np.int32]

ROUNDS = 3
MAX_COUNT = 2.0
"""A word that deserved many more would have been seen."""
_BINS = 21


def expected_counts(entries: pa.Table, counts: NDArray[np.int64], standards: Groups) -> Floats:
    """For each entry, how often a new corpus of this size would have it if this one does not."""
    heard = np.asarray(entries["heard"])
    is_listed = np.asarray(entries["origin"]) <= Origin.DICTIONARY
    unseen = is_listed & (counts == 0)
    once = np.flatnonzero(is_listed & (counts == 1))
    groupings = list(_groupings(entries, heard, standards))
    # The square root keeps one heavily weighted source from deciding alone.
    targets = [np.bincount(each[once], np.sqrt(heard[once]), each.max() + 1) for each in groupings]
    expected = np.full(len(entries), (targets[0].sum() + 1) / (unseen.sum() + 1))
    for _ in range(ROUNDS):  # iterative proportional fitting
        for groups, target in zip(groupings, targets, strict=True):
            expected *= ((target + 1) / (np.bincount(groups, expected * unseen) + 1)).take(groups)
    bounded: Floats = expected / (1 + expected / MAX_COUNT)
    return bounded


def _groupings(entries: pa.Table, heard: Floats, standards: Groups) -> Iterator[Groups]:
    def of_relatives(families: Groups) -> Groups:
        return _binned(5 * np.maximum(np.bincount(families, heard).take(families) - heard, 0))

    surfaces, lemmas = entries["surface"], entries["lemma"]
    has_lemma = np.asarray(pc.not_equal(lemmas, ""))
    is_standard = np.asarray(pc.equal(entries["standard"], pc.if_else(has_lemma, lemmas, surfaces)))
    scripts = sum(
        matches(surfaces, f"[{script}]") << bit
        for bit, script in enumerate((HIRAGANA, KATAKANA, KANJI, "0-9A-Za-z"))
    )
    yield numbered(entries["pos"])
    yield (8 * scripts + np.minimum(pc.utf8_length(surfaces), 7)).astype(np.int32)
    yield (np.asarray(entries["is_term"]) > 0).astype(np.int32)
    yield _binned(np.asarray(entries["compounds"]), 2)
    yield _binned(np.asarray(entries["heard_inside"]), 2)
    yield _binned(3 * _rarest_character(surfaces, heard), 1.5)
    yield of_relatives(numbered(lemmas)) * has_lemma  # its other conjugated forms
    yield of_relatives(standards) + _BINS * is_standard.astype(np.int32)  # its other spellings
    yield of_relatives(numbered(surfaces))  # its other parts of speech


def _binned(counts: NDArray[Any], per_nat: float = 1) -> Groups:
    bins: Groups = np.ceil(per_nat * np.log1p(counts)).clip(max=_BINS - 1).astype(np.int32)
    return bins


def _rarest_character(surfaces: pa.ChunkedArray, heard: Floats) -> Floats:
    """How much other words use each surface's least used character."""
    units, starts, lengths = utf16(surfaces)
    uses = np.bincount(units, np.repeat(np.sqrt(heard), lengths + 1))
    others: Floats = np.minimum.reduceat(uses.take(units), starts) - np.sqrt(heard)
    return np.maximum(others, 0)
