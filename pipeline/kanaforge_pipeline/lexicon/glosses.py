"""Names and terms that only the text's own ruby or parentheses give a reading for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.text.kana import KANJI, READING
from kanaforge_pipeline.lexicon.kanji import KanjiReadings
from kanaforge_pipeline.lexicon.rows import Origin, as_nouns, is_among, joined, matches, rows


def glossed_words(known: pa.Table, glosses: pa.Table, kanji: KanjiReadings) -> pa.Table:
    glosses = glosses.filter(matches(glosses["surface"], f"^[{KANJI}]{{2,12}}$"))
    characters = np.asarray(pc.utf8_length(glosses["surface"]))
    kana = np.asarray(pc.utf8_length(glosses["reading"]))
    plausible = (kana >= characters) & (kana <= 4 * characters)
    glosses = glosses.filter(plausible & matches(glosses["reading"], f"^[{READING}]+$"))
    alike = known.filter(is_among(known["surface"], glosses["surface"]))
    pairs = joined(glosses, "surface", "reading")
    glosses = glosses.filter(~is_among(pairs, joined(alike, "surface", "reading")))

    surfaces, readings = glosses["surface"], glosses["reading"]
    are_new = ~is_among(surfaces, alike["surface"]) & ~is_among(readings, known["reading"])
    counted = [
        _is_its_reading(surface, reading, is_new, kanji)
        for surface, reading, is_new in zip(
            surfaces.to_pylist(), readings.to_pylist(), are_new.tolist(), strict=True
        )
    ]
    return rows(as_nouns(readings, surfaces).filter(np.array(counted, bool)), Origin.GLOSS)


def _is_its_reading(surface: str, reading: str, is_new: bool, kanji: KanjiReadings) -> bool:
    """Writers also gloss a word with another of like meaning (機会, チャンス), or only a stem.

    A name may be irregular, so if both word and reading are new, it is enough that one end fits.
    """
    if sounds := kanji.align(surface, reading):
        return kanji.can_end_a_word(surface[-1], sounds[-1])
    return is_new and kanji.fits_an_end(surface, reading)
