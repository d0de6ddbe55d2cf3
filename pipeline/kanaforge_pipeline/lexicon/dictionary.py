"""All of Sudachi's dictionary as one table, which is cached."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.index.lexicon import shift_kana
from kanaforge.text.kana import KANJI, KATAKANA, KATAKANA_SHIFT, READING
from kanaforge_pipeline.lexicon.rows import KEY, joined
from kanaforge_pipeline.tokens import sudachi

_LETTER = f"{READING}{KATAKANA}{KANJI}"
WORD = f"^[0-9A-Za-z・]*[{_LETTER}][{_LETTER}0-9A-Za-z・ゝゞ]*$|^[0-9]$"
"""A surface that people get by typing its reading: not で〜 for で, nor ( for かぶしきがいしゃ."""


def list_dictionary() -> pa.Table:
    """`surface`, `pos`, `reading`, `lemma` and `standard`, the lemma's standard spelling."""
    columns: tuple[list[str], ...] = ([], [], [], [])
    surfaces, readings, lemmas, standards = columns
    pos_ids = []
    for entry in sudachi.dictionary().entries():
        surfaces.append(entry.surface())
        readings.append(entry.reading_form())
        lemmas.append(entry.dictionary_form())
        standards.append(entry.normalized_form())
        pos_ids.append(entry.part_of_speech_id())
    surface, reading, lemma, standard = (pa.array(column, pa.string()) for column in columns)
    pos_names = [sudachi.pos_name(pos_id) for pos_id in range(max(pos_ids) + 1)]
    is_content = np.array([sudachi.is_content(pos) for pos in pos_names])[pos_ids]

    # The dictionary's Latin words are in lower case; their standard spelling has the capitals.
    is_latin = matches(surface, "^[ -~]*[a-z][ -~]*$") & is_content
    surface = pc.if_else(
        is_latin & np.asarray(pc.equal(pc.utf8_lower(lemma), surface)), lemma, surface
    )
    reading = pc.if_else(matches(surface, f"^[{READING}{KATAKANA}]+$"), surface, reading)
    table = pa.table(
        {
            "surface": surface,
            "pos": pa.array(pos_names).take(pos_ids),
            "reading": shift_kana(reading, "ァ", "ヶ", -KATAKANA_SHIFT),
            "lemma": pc.if_else(is_content, lemma, ""),
            "standard": standard,
        }
    )
    is_word = is_latin | matches(surface, WORD)
    table = table.filter(is_word & matches(table["reading"], f"^[{READING}]+$"))
    # Every build sorts these rows again among its own, which is quick if they are in order.
    return table.take(pc.sort_indices(joined(table, *KEY).combine_chunks()))


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.typing.NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern))
