"""Picks the usual way to read a number with its counter: いっぽん, さんびゃく, よにん, みっつ."""

from collections.abc import Iterator

from kanaforge.text.counters import COUNTERS, NATIVE_COUNTS, CounterWord
from kanaforge.text.numbers import CUT_OFF, in_kanji

_DIGITS = {
    **{"〇": "ぜろ", "一": "いち", "二": "に", "三": "さん", "四": "よん"},
    **{"五": "ご", "六": "ろく", "七": "なな", "八": "はち", "九": "きゅう"},
}
_UNITS = {
    unit.surface: unit
    for unit in (
        *(
            CounterWord("十", "じゅう"),
            CounterWord("百", "ひゃく", "びゃく"),
            CounterWord("千", "せん", "ぜん"),
        ),
        *(CounterWord("万", "まん"), CounterWord("億", "おく"), CounterWord("兆", "ちょう")),
    )
}
_AS_KANJI = str.maketrans("0123456789", "".join(_DIGITS), ",")
_COUNTERS = {counter.surface: counter for counter in COUNTERS}
_NATIVE = {in_kanji(n) + counter: reading for (n, counter), reading in NATIVE_COUNTS.items()}
FIRST_DAY = _NATIVE.pop("一日")
"""Only after a month; otherwise 一日 is one day."""
_SHORT_FOURS = {"よん": ("よ", "し")}
_IN_DATES = {**_SHORT_FOURS, "なな": ("しち",), "きゅう": ("く",)}
_THINGS = {
    **{"一": "ひと", "二": "ふた", "三": "みっ", "四": "よっ", "五": "いつ"},
    **{"六": "むっ", "七": "なな", "八": "やっ", "九": "ここの"},
}


def read_number(kanji: str) -> str:
    """二千六百 is にせんろっぴゃく. Digits without units are read one by one."""
    reading = ""
    for before, character in zip(f" {kanji}", kanji, strict=False):
        if character not in _UNITS:
            reading += _DIGITS[character]
        elif before in _DIGITS or character == "兆":
            reading = "".join(_join(reading, _UNITS[character]))
        else:
            reading += _UNITS[character].reading
    return reading


def read_count(number: str, reading: str, counter: str, counter_reading: str) -> tuple[str, str]:
    """The readings of a number and of its counter, given those that each has alone.

    Digits stay, but change the counter all the same: 3本 is 3ぼん.
    """
    if counter == "つ":
        return _THINGS.get(number, reading), counter_reading
    if native := _NATIVE.get(number + counter):
        return native, ""
    if counter not in _COUNTERS and counter[0] < "一":  # a foreign unit, or a kana suffix
        return reading, counter_reading
    known = _COUNTERS.get(counter) or CounterWord(counter, counter_reading)
    if number[-1].isdecimal():
        return reading, _join(_last_sound(number), known)[1]
    if number == "何":  # it changes a counter as 3 does
        return reading, _join(_DIGITS["三"], known)[1]
    return _join(reading, known)


def _join(number: str, counter: CounterWord) -> tuple[str, str]:
    for spelling in _spellings(number, is_date=counter.surface in "月日時"):
        if readings := list(counter.after(spelling)):
            return spelling, readings[-1]
    return number, counter.reading


def _spellings(number: str, is_date: bool) -> Iterator[str]:
    """The shortened ones first: where a counter takes one, that is what people say."""
    for end, shorter in (*CUT_OFF.items(), *(_IN_DATES if is_date else _SHORT_FOURS).items()):
        if number.endswith(end):
            yield from (number.removesuffix(end) + each for each in shorter)
    yield number


def _last_sound(digits: str) -> str:
    kanji = digits.translate(_AS_KANJI)
    zeros = len(kanji) - len(kanji.rstrip("〇"))
    if 0 < zeros < len(kanji):
        return _UNITS["十百千万"[min(zeros, 4) - 1]].reading
    return _DIGITS.get(kanji[-1], _DIGITS["〇"])
