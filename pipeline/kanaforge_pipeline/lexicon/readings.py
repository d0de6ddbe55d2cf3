"""P(reading | word).

Sudachi reports one reading for a word in a given context, often not the one that people type. So
the text's own evidence is mixed in, and every dictionary reading gets a floor.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge_pipeline.lexicon.rows import Origin, joined, numbered
from kanaforge_pipeline.ngrams.counting.tally import sum_by
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats

EVIDENCE_SHARE = 0.3
EVIDENCE_PRIOR = 3
FLOORS = {
    Origin.EXTRA: 0.5,
    Origin.NUMBER: 0.3,
    Origin.DICTIONARY: 0.01,
    Origin.CORPUS: 0.0,
    Origin.TYPED: 0.01,
    Origin.GLOSS: 0.002,
    Origin.VOICED: 0.002,
    Origin.OKURIGANA: 0.002,
}


def reading_costs(entries: pa.Table, glosses: pa.Table) -> Floats:
    words = numbered(joined(entries, "surface", "pos"))
    origins = np.asarray(entries["origin"])
    heard = np.asarray(entries["heard"])
    listed = origins <= Origin.TYPED
    shown = (_spelled_in_kana(entries, heard) + _glossed(entries, glosses)) * listed

    def by_word(values: NDArray[Any]) -> Floats:
        return sum_by(words, values).take(words)

    prior = listed / np.maximum(by_word(listed), 1)
    reported = (heard + prior) / (by_word(heard) + 1)
    evidence = (shown + EVIDENCE_PRIOR * reported) / (by_word(shown) + EVIDENCE_PRIOR)
    probability = (1 - EVIDENCE_SHARE) * reported + EVIDENCE_SHARE * evidence
    probability[by_word(listed) == 0] = 1
    floors = np.array([FLOORS[origin] for origin in Origin])
    costs: Floats = 0 - np.log(np.maximum(probability, floors.take(origins)))
    return costs


def _spelled_in_kana(entries: pa.Table, heard: Floats) -> Floats:
    """Every あした in the corpus is a vote for that reading of 明日."""
    alike = numbered(joined(entries, "standard", "pos", "reading"))
    votes = heard * np.asarray(pc.equal(entries["surface"], entries["reading"]))
    has_standard = np.asarray(pc.not_equal(entries["standard"], ""))
    counts: Floats = np.bincount(alike, votes).take(alike) * has_standard
    return counts


def _glossed(entries: pa.Table, glosses: pa.Table) -> Floats:
    """Writers gloss the unusual reading, so a gloss's count is damped."""
    rows = pc.index_in(
        joined(entries, "surface", "reading"),
        joined(glosses, "surface", "reading").combine_chunks(),
    )
    counts: Floats = np.sqrt(np.asarray(glosses["count"].take(rows).fill_null(0)))
    return counts
