"""Gives every entry its word, class and costs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.text.kana import KATAKANA
from kanaforge_pipeline.lexicon.readings import reading_costs
from kanaforge_pipeline.lexicon.rows import Origin, matches, numbered
from kanaforge_pipeline.lexicon.sound_changes import COUNT_POS
from kanaforge_pipeline.lexicon.unseen import expected_counts
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats
from kanaforge_pipeline.storage.parquet import Columns
from kanaforge_pipeline.tokens.vocabulary.words import Vocabulary
from kanaforge_schemas.words import OTHER_CLASS, UNKNOWN_ID

# In nats, against the cost of a word that the corpus has once.
EXTRA_WORD_GAIN = 3.0  # a team adds a word because it expects to type it
NATIVE_COUNT_GAIN = 5.0  # Sudachi splits 二十日, so the corpus can never have it

# What a word that the corpus has gains on top of its own count, which says little if it is low.
EXPECTED_COUNT_SHARE = 0.5
INSIDE_SHARE = 0.15

LATIN_PENALTY = 4.0  # someone who wants iPhone types it in Latin letters
GUESS_PENALTY = 1.5
RARE_POS_PENALTY = 2.0  # mostly classical conjugations
# Katakana that no dictionary has is often a scrap, or an ordinary word in an old book's spelling.
CORPUS_PENALTY = 1.0
SHORT_CORPUS_PENALTY = 2.0
SHORT_READING = 4


def price_entries(
    entries: pa.Table,
    glosses: pa.Table,
    vocabulary: Vocabulary,
    word_costs: Floats,
    classes: pa.Table,
) -> Columns:
    """The columns of the `lexicon` table."""
    ids = vocabulary.ids(entries.rename_columns({"surface": "word"}))
    seen = ids != UNKNOWN_ID
    origins = np.asarray(entries["origin"])
    standards = numbered(entries["standard"])

    by_pos = classes.filter(pc.equal(classes["word"], ""))
    pos_rows = pc.index_in(entries["pos"], by_pos["pos"].combine_chunks())
    class_ids = np.asarray(by_pos["class_id"].take(pos_rows).fill_null(OTHER_CLASS)).copy()
    class_ids[seen] = vocabulary.column("class_id")[ids[seen]]

    origin_names = [origin.name.lower() for origin in Origin]
    return {
        **{name: entries[name] for name in ("reading", "surface", "pos", "lemma")},
        "word_id": ids,
        "class_id": class_ids,
        "word_cost": _word_costs(entries, ids, standards, vocabulary.column("count"), word_costs),
        "reading_cost": reading_costs(entries, glosses, standards),
        "penalty": _penalties(entries, class_ids),
        "origin": pa.DictionaryArray.from_arrays(origins, origin_names),
    }


def _word_costs(
    entries: pa.Table,
    ids: NDArray[np.int32],
    standards: NDArray[np.int32],
    counts: NDArray[np.int64],
    word_costs: Floats,
) -> Floats:
    seen = ids != UNKNOWN_ID
    origins = np.asarray(entries["origin"])
    expected = expected_counts(entries, counts.take(ids) * seen, standards)
    expected[seen] *= EXPECTED_COUNT_SHARE
    expected += INSIDE_SHARE * np.asarray(entries["heard_inside"]) * seen
    expected += np.asarray(entries["heard"]) * ~seen  # acronyms, which are counted as one word
    expected[~seen & (origins == Origin.EXTRA)] = np.exp(EXTRA_WORD_GAIN)
    is_count = (origins == Origin.NUMBER) & np.asarray(pc.equal(entries["pos"], COUNT_POS))
    expected[~seen & is_count] = np.exp(NATIVE_COUNT_GAIN)
    once = np.exp(-np.median(word_costs[counts == counts.min()]))
    costs: Floats = -np.log(np.exp(-word_costs).take(ids) * seen + once * expected)
    return costs


def _penalties(entries: pa.Table, class_ids: NDArray[np.int32]) -> Floats:
    origins = np.asarray(entries["origin"])
    surfaces = entries["surface"]
    is_spelled_out = matches(surfaces, "^[A-Z]+$") & (np.asarray(entries["heard"]) > 0)
    is_short = np.asarray(pc.utf8_length(entries["reading"])) <= SHORT_READING
    is_new_katakana = (origins == Origin.CORPUS) & matches(surfaces, f"^[{KATAKANA}ー]+$")
    penalties: Floats = (
        LATIN_PENALTY * (matches(surfaces, "[A-Za-z]") & ~is_spelled_out)
        + GUESS_PENALTY * (np.isin(origins, [Origin.GLOSS, Origin.OKURIGANA]) | is_spelled_out)
        + RARE_POS_PENALTY * (class_ids == OTHER_CLASS)
        + (CORPUS_PENALTY + SHORT_CORPUS_PENALTY * is_short) * is_new_katakana
    )
    return np.where(origins == Origin.EXTRA, 0.0, penalties)
