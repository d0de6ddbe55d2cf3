"""How likely a dictionary word is that the corpus does not have."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.lexicon import utf16
from kanaforge_pipeline.lexicon.rows import numbered
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats

OTHER_SPELLING_SHARE = 0.03


def expected_counts(entries: pa.Table, counts: NDArray[np.int64]) -> Floats:
    """For each entry, how often a new corpus of this size would have it if this one does not."""
    pos = numbered(entries["pos"])
    heard = np.asarray(entries["heard"])
    # Good-Turing: a part of speech has as many new words to come as it has had words seen once.
    unseen = np.bincount(pos, counts == 0)
    novelty = ((np.bincount(pos, counts == 1) + 0.1) / (unseen + 10)).take(pos)
    expected = novelty * _familiarity(entries["surface"], heard) ** 0.5
    expected += _from_relatives(entries["lemma"], pos, heard)
    expected += OTHER_SPELLING_SHARE * _from_relatives(entries["standard"], pos, heard)
    # That it was not seen is evidence too: the posterior mean under an exponential prior.
    posterior: Floats = expected / (1 + expected)
    return posterior


def _from_relatives(families: pa.ChunkedArray, pos: NDArray[np.int32], heard: Floats) -> Floats:
    """A family's count, shared among its members as their conjugated forms usually are."""
    family = numbered(families)
    usual = (np.bincount(pos, np.sqrt(heard)) + 0.1) / (np.bincount(pos) + 10)
    share = usual.take(pos) / np.bincount(family, usual.take(pos)).take(family)
    has_family = np.asarray(pc.not_equal(families, ""))
    expected: Floats = np.bincount(family, heard).take(family) * share * has_family
    return expected


def _familiarity(surfaces: pa.ChunkedArray, heard: Floats) -> Floats:
    """How common a surface's rarest character is, next to that of the usual entry."""
    units, starts, lengths = utf16(surfaces)
    character_counts = np.bincount(units, np.repeat(heard, lengths + 1)) + 1
    rarest = np.minimum.reduceat(character_counts.take(units), starts)
    familiarity: Floats = np.minimum(rarest / np.median(rarest), 3)
    return familiarity
