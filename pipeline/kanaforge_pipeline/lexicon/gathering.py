"""Gathers (surface, part of speech, reading) from every origin, each once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.text.kana import READING
from kanaforge.user_words.dictionaries.entry import PLAIN_READING, DictionaryEntry, Role
from kanaforge.user_words.dictionaries.skk import OKURI_POS
from kanaforge_pipeline.lexicon.acronyms import acronyms
from kanaforge_pipeline.lexicon.dictionary import WORD
from kanaforge_pipeline.lexicon.glosses import glossed_words
from kanaforge_pipeline.lexicon.kanji import KanjiReadings
from kanaforge_pipeline.lexicon.rows import KEY, USAGE, Origin, as_nouns, joined, matches, rows
from kanaforge_pipeline.lexicon.sound_changes import (
    counter_readings,
    spelled_voicings,
    typed_readings,
)

MAX_LENGTH = 100


def gather_entries(
    dictionary: pa.Table, heard: pa.Table, glosses: pa.Table, extra: Sequence[DictionaryEntry]
) -> pa.Table:
    """Sorted by `KEY`, with `lemma`, `standard`, `origin` and the columns of `USAGE`."""
    is_word = matches(heard["surface"], WORD) & matches(heard["reading"], f"^[{READING}]+$")
    words = heard.filter(is_word)
    known = pa.concat_tables(
        [_dictionary_words(dictionary, words), rows(words, Origin.CORPUS, heard=words["count"])]
    )
    kanji = KanjiReadings(dictionary)
    found = pa.concat_tables(
        [
            known,
            *typed_readings(known),
            spelled_voicings(known, kanji),
            *counter_readings(known),
            acronyms(heard),
            glossed_words(known, glosses, kanji),
            _extra(known, extra),
        ]
    )
    return _merged(found.filter(matches(found["surface"], rf"^[^\x00\t]{{1,{MAX_LENGTH}}}$")))


def _merged(found: pa.Table) -> pa.Table:
    keys = joined(found, *KEY).combine_chunks()
    order = np.asarray(pc.sort_indices(keys))  # stable, so the dictionary's row is a key's first
    keys = keys.take(order)
    starts = np.flatnonzero(np.append(True, pc.not_equal(keys[1:], keys[:-1])))
    merged = found.drop_columns(["origin", *USAGE]).take(order[starts])
    for name, merge in {"origin": np.minimum, **dict.fromkeys(USAGE, np.add)}.items():
        merged = merged.append_column(
            name, [merge.reduceat(np.asarray(found[name])[order], starts)]
        )
    return merged


def _dictionary_words(dictionary: pa.Table, heard: pa.Table) -> pa.Table:
    """Sudachi counts 東京都 as one word, which hides a use of 東京 and of 都. This finds them."""
    is_compound = np.asarray(pc.list_value_length(dictionary["parts"])) > 0
    compounds = dictionary.filter(is_compound).combine_chunks()
    found = pc.index_in(joined(heard, *KEY), joined(compounds, *KEY).combine_chunks())
    counts = np.bincount(
        found.drop_null(), heard["count"].filter(found.is_valid()), minlength=len(compounds)
    )
    parts = pc.list_flatten(compounds["parts"])
    wholes = np.asarray(pc.list_parent_indices(compounds["parts"]).filter(parts.is_valid()))

    def by_part(values: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(parts.drop_null(), values[wholes], minlength=len(dictionary))

    return rows(
        dictionary,
        Origin.DICTIONARY,
        heard_inside=by_part(np.sqrt(counts)),  # many compounds say more than one common one
        compounds=by_part(~matches(compounds["pos"], "固有名詞")),
        is_term=dictionary["is_term"],
    )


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
