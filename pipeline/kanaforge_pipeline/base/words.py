"""What the base's text said of its words, as far as its lexicon still shows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.user_words.dictionaries.skk import OKURI_POS
from kanaforge_pipeline.lexicon.readings import CURRENT_FLOOR

_NOT_HEARD = ["gloss", "voiced", "okurigana"]


def reading_shares(vocabulary: pa.Table, lexicon: pa.Table) -> pa.Table:
    """Each word's forms, in the order of the ids, with `up_to`: the id plus the shares so far.

    The `sentences` table has no readings. This undoes the lexicon's smoothing of how often each
    was heard: a prior of one occurrence, and a floor.
    """
    rows = lexicon.filter((pc.field("word_id") >= 0) & ~pc.field("origin").isin(_NOT_HEARD))
    unread = np.setdiff1d(np.arange(len(vocabulary)), rows["word_id"])
    ids = np.concatenate([rows["word_id"], unread])
    readings = pa.chunked_array([*rows["reading"].chunks, pa.repeat("", len(unread))])
    likelihood = np.exp(-np.concatenate([rows["reading_cost"], np.zeros(len(unread))]))
    order = np.lexsort((likelihood, ids))
    ids, readings, likelihood = ids[order], readings.take(order), likelihood[order]

    is_likeliest = np.append(ids[1:] != ids[:-1], True)
    counts = np.asarray(vocabulary["count"])[ids]
    heard = (likelihood - CURRENT_FLOOR) * (counts + 1) - 1 / np.bincount(ids)[ids]
    heard = np.maximum(heard.round(), is_likeliest)
    so_far = np.cumsum(heard)
    before = np.append(0, so_far[is_likeliest])[ids]
    words = vocabulary.take(ids)
    return pa.table(
        {
            "surface": words["word"],
            "word": words["word"],
            "pos": words["pos"],
            "reading": readings,
            "lemma": words["lemma"],
            "id": ids,
            "up_to": ids + (so_far - before) / np.bincount(ids, heard)[ids],
        }
    ).filter(heard > 0)


def glosses(lexicon: pa.Table) -> pa.Table:
    rows = lexicon.filter(pc.field("origin") == "gloss").select(["surface", "reading"])
    return rows.append_column("count", [np.ones(len(rows), np.int64)])


def dictionary_entries(lexicon: pa.Table) -> pa.Table:
    """Those of the base's `--dictionary` files."""
    rows = lexicon.filter(pc.field("origin").isin(["extra", "okurigana"]))
    labels = pc.if_else(pc.equal(rows["origin"], "okurigana"), OKURI_POS, "")
    return rows.select(["reading", "surface"]).append_column("pos", labels)
