"""All of Sudachi's dictionary as one table, which is cached."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.index.lexicon import shift_kana
from kanaforge.text.kana import KANJI, KATAKANA, KATAKANA_SHIFT, READING
from kanaforge_pipeline.lexicon.rows import KEY, joined, matches
from kanaforge_pipeline.tokens import sudachi

_LETTER = f"{READING}{KATAKANA}{KANJI}"
WORD = f"^[0-9A-Za-z・]*[{_LETTER}][{_LETTER}0-9A-Za-z・ゝゞ]*$|^[0-9]$"
"""A surface that people get by typing its reading: not で〜 for で, nor ( for かぶしきがいしゃ."""

# Longer entries are mostly addresses, which would double the time that splitting takes.
_LONGEST_SPLIT = 6


def list_dictionary() -> pa.Table:
    """The columns `surface`, `pos`, `reading` and `lemma`, and three more.

    `standard` is the lemma's standard spelling. `is_term` marks the words of Sudachi's thesaurus,
    which are in current use. `parts` has the rows of the short words that a compound consists of.
    """
    columns: tuple[list[str], ...] = ([], [], [], [])
    surfaces, readings, lemmas, standards = columns
    pos_ids, word_ids, is_term, part_ids = [], [], [], []
    for entry in sudachi.dictionary().entries():
        surfaces.append(text := entry.surface())
        readings.append(entry.reading_form())
        lemmas.append(entry.dictionary_form())
        standards.append(entry.normalized_form())
        pos_ids.append(entry.part_of_speech_id())
        word_ids.append(entry.word_id())
        is_term.append(bool(entry.synonym_group_ids()))
        split = entry.split("A", add_single=False) if len(text) <= _LONGEST_SPLIT else ()
        part_ids.append(tuple([part.word_id() for part in split]) if len(split) else ())
    surface, reading, lemma, standard = (pa.array(column, pa.string()) for column in columns)
    pos_names = [sudachi.pos_name(pos_id) for pos_id in range(max(pos_ids) + 1)]
    is_content = np.array([sudachi.is_content(pos) for pos in pos_names])[pos_ids]

    # The dictionary's Latin words are in lower case; their other forms have the capitals.
    is_latin = matches(surface, "^[ -~]*[a-z][ -~]*$") & is_content
    for form in (standard, lemma):
        has_capitals = is_latin & np.asarray(pc.equal(pc.utf8_lower(form), surface))
        surface = pc.if_else(has_capitals, form, surface)
    reading = pc.if_else(matches(surface, f"^[{READING}{KATAKANA}]+$"), surface, reading)
    table = pa.table(
        {
            "surface": surface,
            "pos": pa.array(pos_names).take(pos_ids),
            "reading": shift_kana(reading, "ァ", "ヶ", -KATAKANA_SHIFT),
            "lemma": pc.if_else(is_content, lemma, ""),
            "standard": standard,
            "is_term": is_term,
            "id": word_ids,
            "parts": pa.array(part_ids, pa.list_(pa.int64())),
        }
    )
    is_word = is_latin | matches(surface, WORD)
    table = table.filter(is_word & matches(table["reading"], f"^[{READING}]+$"))
    # Every build sorts these rows again among its own, which is quick if they are in order.
    table = table.take(pc.sort_indices(joined(table, *KEY).combine_chunks()))
    parts = table["parts"].combine_chunks()
    part_rows = pc.index_in(parts.values, table["id"].combine_chunks())  # null if it was left out
    return table.drop_columns(["id", "parts"]).append_column(
        "parts", pa.ListArray.from_arrays(parts.offsets, part_rows)
    )
