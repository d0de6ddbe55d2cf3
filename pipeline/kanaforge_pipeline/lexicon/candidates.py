"""Gathers (surface, part of speech, reading) from every origin, each once."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.text.kana import KANJI, READING
from kanaforge.user_words.dictionaries.entry import PLAIN_READING, DictionaryEntry, Role
from kanaforge.user_words.dictionaries.skk import OKURI_POS
from kanaforge_pipeline.lexicon.dictionary import WORD, matches
from kanaforge_pipeline.lexicon.rows import KEY, Origin, as_nouns, joined, rows
from kanaforge_pipeline.lexicon.sound_changes import counter_readings, typed_readings, voiced_nouns

MAX_LENGTH = 100


def gather_candidates(
    dictionary: pa.Table, heard: pa.Table, glosses: pa.Table, extra: Sequence[DictionaryEntry]
) -> pa.Table:
    """Sorted by `KEY`, with `lemma`, `standard`, `origin` and `heard`: the corpus's count."""
    is_word = matches(heard["surface"], WORD)
    heard = heard.filter(is_word & matches(heard["reading"], f"^[{READING}]+$"))
    known = pa.concat_tables(
        [rows(dictionary, Origin.DICTIONARY), rows(heard, Origin.CORPUS, heard["count"])]
    )
    found = pa.concat_tables(
        [
            known,
            *typed_readings(known),
            voiced_nouns(heard),
            *counter_readings(known),
            _new_glosses(known, glosses),
            _extra(known, extra),
        ]
    )
    found = found.filter(matches(found["surface"], rf"^[^\x00\t]{{1,{MAX_LENGTH}}}$"))
    keys = joined(found, *KEY).combine_chunks()
    order = np.asarray(pc.sort_indices(keys))  # stable, so the dictionary's row is a key's first
    keys = keys.take(order)
    starts = np.flatnonzero(np.append(True, pc.not_equal(keys[1:], keys[:-1])))
    merged = found.drop_columns(["origin", "heard"]).take(order[starts])
    origins = np.minimum.reduceat(np.asarray(found["origin"])[order], starts)
    counts = np.add.reduceat(np.asarray(found["heard"])[order], starts)
    return merged.append_column("origin", [origins]).append_column("heard", [counts])


def _new_glosses(known: pa.Table, glosses: pa.Table) -> pa.Table:
    """Names and terms that only the text's own ruby or parentheses give a reading for."""
    glosses = glosses.filter(matches(glosses["surface"], f"^[{KANJI}]{{2,12}}$"))
    characters = np.asarray(pc.utf8_length(glosses["surface"]))
    kana = np.asarray(pc.utf8_length(glosses["reading"]))
    plausible = (kana >= characters) & (kana <= 4 * characters)
    glosses = glosses.filter(plausible & matches(glosses["reading"], f"^[{READING}]+$"))
    known = known.filter(pc.is_in(known["surface"], glosses["surface"].combine_chunks()))
    listed = joined(known, "surface", "reading").combine_chunks()
    new = glosses.filter(pc.invert(pc.is_in(joined(glosses, "surface", "reading"), listed)))
    return rows(as_nouns(new["reading"], new["surface"]), Origin.GLOSS)


def _extra(known: pa.Table, extra: Sequence[DictionaryEntry]) -> pa.Table:
    """A word that is known keeps its parts of speech, and with them its n-grams."""
    usable = [e for e in extra if e.role is Role.WORD and PLAIN_READING.fullmatch(e.reading)]
    words = _as_table([entry for entry in usable if entry.pos != OKURI_POS])
    known = known.filter(pc.is_in(known["surface"], words["surface"].combine_chunks()))
    tags = known.select(["surface", "pos", "lemma"])
    tagged = words.select(["reading", "surface"]).join(
        tags, "surface", join_type="inner", use_threads=False
    )
    untagged = words.filter(pc.invert(pc.is_in(words["surface"], tags["surface"].combine_chunks())))
    stems = _as_table([entry for entry in usable if entry.pos == OKURI_POS])
    return pa.concat_tables(
        [rows(tagged, Origin.EXTRA), rows(untagged, Origin.EXTRA), rows(stems, Origin.OKURIGANA)]
    )


def _as_table(entries: Sequence[DictionaryEntry]) -> pa.Table:
    return as_nouns(
        pa.array([entry.reading for entry in entries], pa.string()),
        pa.array([entry.surface for entry in entries], pa.string()),
    )
