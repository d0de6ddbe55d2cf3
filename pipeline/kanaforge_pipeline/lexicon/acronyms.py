"""The corpus's acronyms, which people type by the names of their letters."""

from string import ascii_uppercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.text.word_classes import LATIN
from kanaforge_pipeline.lexicon.rows import Origin, as_nouns, rows

MIN_COUNT = 2

_NAMES = (
    "えー びー しー でぃー いー えふ じー えいち あい じぇー けー える えむ "
    "えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと"
)
_LETTERS = str.maketrans(dict(zip(ascii_uppercase, _NAMES.split(), strict=True)))
_OTHER_NAMES = _LETTERS | str.maketrans({"H": "えっち", "J": "じぇい", "K": "けい"})


def acronyms(heard: pa.Table) -> pa.Table:
    """They are counted as `<latin>`, with their letters for a reading."""
    heard = heard.filter((pc.field("surface") == LATIN[0]) & (pc.field("reading") != ""))
    heard = heard.group_by("reading", use_threads=False).aggregate([("count", "sum")])
    spelled = {
        (letters.translate(names), letters): count
        for letters, count in zip(*heard.to_pydict().values(), strict=True)
        for names in (_LETTERS, _OTHER_NAMES)
        if count >= MIN_COUNT
    }
    readings, surfaces = (pa.array([key[n] for key in spelled], pa.string()) for n in (0, 1))
    counts = np.fromiter(spelled.values(), float)
    return rows(as_nouns(readings, surfaces), Origin.ACRONYM, heard=counts)
