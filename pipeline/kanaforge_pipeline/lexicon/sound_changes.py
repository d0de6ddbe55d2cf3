"""Readings that people type and Sudachi does not report: everyday ones, and those of counts."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.text.counters import COUNTERS, NATIVE_COUNTS
from kanaforge.text.numbers import in_kanji
from kanaforge.text.word_classes import NUMERAL_POS
from kanaforge_pipeline.lexicon.kanji import KanjiReadings
from kanaforge_pipeline.lexicon.rows import (
    Origin,
    as_nouns,
    is_among,
    joined,
    matches,
    read_as,
    rows,
)

# Where a surface matches the first, Sudachi's reading has the second and people type the third.
_TYPED_INSTEAD = [
    ("日本", "にっぽん", "にほん"),
    ("私", "わたくし", "わたし"),
    ("言う", "ゆう", "いう"),
    ("十", "じっ", "じゅっ"),
    ("良い$", "よい", "いい"),
    ("^明日$", "あす", "あした"),
    ("^何$", "なん", "なに"),
    ("^他$", "た", "ほか"),
    ("^他$", "ほか", "た"),
]
# These start with ち or つ, so they are voiced to ぢ and づ. The dictionary spells them じ and ず.
# For the first few that is a slip (はなじ). For the others it is the standard (ごぞんじ, いなずま).
_ALWAYS_CHI = "血近力縮茶散"
_CHI_AND_TSU = _ALWAYS_CHI + "知付着突使遣作造詰積釣漬包続綴伝連鶴塚妻爪月強疲継摘"
_AS_SPELLED = str.maketrans("じず", "ぢづ")
ODDS_AGAINST_A_SLIP = 50
_BEFORE_COUNTERS = {
    **{1: ["いっ"], 4: ["よ"], 6: ["ろっ"], 7: ["しち"], 8: ["はっ"], 9: ["く"]},
    **{10: ["じゅっ", "じっ"], 100: ["ひゃっ"]},
}
COUNT_POS = "名詞,普通名詞,副詞可能"


def typed_readings(known: pa.Table) -> Iterator[pa.Table]:
    """Each is taken to be as common as the reading that Sudachi reports."""
    known = known.filter(matches(known["surface"], "|".join(rule[0] for rule in _TYPED_INSTEAD)))
    for surface, reported, typed in _TYPED_INSTEAD:
        words = known.filter(
            matches(known["surface"], surface) & matches(known["reading"], reported)
        )
        readings = pc.replace_substring(words["reading"], reported, typed)
        yield rows(read_as(words, readings), Origin.TYPED, heard=words["heard"])


def spelled_voicings(known: pa.Table, kanji: KanjiReadings) -> pa.Table:
    """はなぢ for 鼻血. Only the kanji's own sound changes: 実力 stays じつりょく."""
    words = known.filter(matches(known["surface"], f"^.{{1,4}}[{_CHI_AND_TSU}].{{0,4}}$"))
    words = words.filter(matches(words["reading"], ".[じず]"))
    pairs = zip(words["surface"].to_pylist(), words["reading"].to_pylist(), strict=True)
    respelled = read_as(words, [_respell(surface, reading, kanji) for surface, reading in pairs])
    respelled = respelled.filter(pc.not_equal(respelled["reading"], words["reading"]))
    is_standard = matches(respelled["surface"], f".[{_ALWAYS_CHI}]")
    odds = np.where(is_standard, ODDS_AGAINST_A_SLIP, 1 / ODDS_AGAINST_A_SLIP)
    return rows(respelled, Origin.TYPED, heard=np.asarray(respelled["heard"]) * odds)


def are_slips(entries: pa.Table, words: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The readings against the standard, as はなじ and ごぞんぢ. `words` numbers the words."""
    readings, surfaces = entries["reading"], entries["surface"]
    is_spelled = matches(readings, "[ぢづ]") & matches(surfaces, f".[{_CHI_AND_TSU}]")
    is_standard = is_spelled & matches(surfaces, f".[{_ALWAYS_CHI}]")
    has_standard = np.bincount(words, is_standard).take(words) > 0
    is_added = is_spelled & (np.asarray(entries["origin"]) == Origin.TYPED)
    return np.where(has_standard, ~is_spelled & matches(readings, "じ"), is_added)


def _respell(surface: str, reading: str, kanji: KanjiReadings) -> str:
    if not (sounds := kanji.align(surface, reading)):
        return reading
    for place in range(1, len(surface)):
        if surface[place] in _CHI_AND_TSU:
            sounds[place] = sounds[place][0].translate(_AS_SPELLED) + sounds[place][1:]
    return "".join(sounds)


def counter_readings(known: pa.Table) -> Iterator[pa.Table]:
    """Numbers and counters change each other's sound (いっぽん); some counts are native words."""
    changing = [counter for counter in COUNTERS if len(counter.sounds) > 1]
    plain = pa.chunked_array([[f"{each.surface}\t{each.reading}" for each in changing]])
    known = known.filter(np.asarray(pc.utf8_length(known["surface"])) == 1)
    known = known.filter(matches(known["pos"], "助数詞|^接尾辞"))
    known = known.filter(is_among(joined(known, "surface", "reading"), plain))
    for counter in changing:
        words = known.filter(pc.equal(known["surface"], counter.surface))
        for sound in counter.sounds:
            yield rows(read_as(words, [sound] * len(words)), Origin.NUMBER)
    changed = [
        (reading, written)
        for number, readings in _BEFORE_COUNTERS.items()
        for reading in readings
        for written in ([str(number)] if number < 10 else []) + [in_kanji(number)]
    ]
    yield _as_rows(changed, NUMERAL_POS)
    native = [
        (reading, written + counter)
        for (number, counter), reading in NATIVE_COUNTS.items()
        for written in (str(number), in_kanji(number))
    ]
    yield _as_rows(native, COUNT_POS)


def _as_rows(words: list[tuple[str, str]], pos: str) -> pa.Table:
    readings, surfaces = (pa.array(column) for column in zip(*words, strict=True))
    return rows(as_nouns(readings, surfaces, pos), Origin.NUMBER)
