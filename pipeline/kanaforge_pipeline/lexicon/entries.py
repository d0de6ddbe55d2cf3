"""Gives every candidate its word, class and costs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.lexicon.dictionary import matches
from kanaforge_pipeline.lexicon.readings import reading_costs
from kanaforge_pipeline.lexicon.rows import Origin
from kanaforge_pipeline.lexicon.sound_changes import COUNT_POS
from kanaforge_pipeline.lexicon.unseen import expected_counts
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats
from kanaforge_pipeline.storage.parquet import Columns
from kanaforge_pipeline.tokens.vocabulary.words import Vocabulary
from kanaforge_schemas.words import OTHER_CLASS, UNKNOWN_ID

# In nats, against the cost of a word that the corpus has once.
EXTRA_WORD_GAIN = 3.0  # a team adds a word because it expects to type it
NATIVE_COUNT_GAIN = 5.0  # Sudachi splits 二十日, so the corpus can never have it

LATIN_PENALTY = 4.0  # someone who wants iPhone types it in Latin letters
GUESS_PENALTY = 1.5
RARE_POS_PENALTY = 2.0  # mostly classical conjugations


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
    is_extra = origins == Origin.EXTRA

    counts = vocabulary.column("count")
    rarest = np.median(word_costs[counts == counts.min()])
    costs = rarest - np.log(expected_counts(entries, counts.take(ids) * seen))
    costs[is_extra] = rarest - EXTRA_WORD_GAIN
    is_native_count = (origins == Origin.NUMBER) & np.asarray(pc.equal(entries["pos"], COUNT_POS))
    costs[is_native_count] = rarest - NATIVE_COUNT_GAIN
    costs[seen] = word_costs[ids[seen]]

    by_pos = classes.filter(pc.equal(classes["word"], ""))
    pos_rows = pc.index_in(entries["pos"], by_pos["pos"].combine_chunks())
    class_ids = np.asarray(by_pos["class_id"].take(pos_rows).fill_null(OTHER_CLASS)).copy()
    class_ids[seen] = vocabulary.column("class_id")[ids[seen]]

    penalties = (
        LATIN_PENALTY * matches(entries["surface"], "[A-Za-z]")
        + GUESS_PENALTY * np.isin(origins, [Origin.GLOSS, Origin.OKURIGANA])
        + RARE_POS_PENALTY * (class_ids == OTHER_CLASS)
    )
    origin_names = [origin.name.lower() for origin in Origin]
    return {
        **{name: entries[name] for name in ("reading", "surface", "pos", "lemma")},
        "word_id": ids,
        "class_id": class_ids,
        "word_cost": costs,
        "reading_cost": reading_costs(entries, glosses),
        "penalty": penalties * ~is_extra,
        "origin": pa.DictionaryArray.from_arrays(origins, origin_names),
    }
