"""Numbers spelled out in kana, and the ways to write them."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

_DIGITS = {
    **{"いち": 1, "いっ": 1, "に": 2, "さん": 3, "よん": 4, "よ": 4, "ご": 5, "ろく": 6, "ろっ": 6},
    **{"なな": 7, "しち": 7, "し": 4, "はち": 8, "はっ": 8, "きゅう": 9, "く": 9},
}
_UNITS = {
    **{"じゅう": 10, "じゅっ": 10, "じっ": 10, "せん": 1000, "ぜん": 1000},
    **{start + end: 100 for start in ("ひゃ", "びゃ", "ぴゃ") for end in "くっ"},
}
_MYRIADS = {"まん": 10**4, "おく": 10**8, "ちょう": 10**12}
_MYRIAD_KANJI = ("", "万", "億", "兆")

CUT_OFF = {
    **{"いち": ["いっ"], "ろく": ["ろっ"], "はち": ["はっ"]},
    **{"じゅう": ["じゅっ", "じっ"], "ゃく": ["ゃっ"]},
}
"""How the end of a number may be cut off before the next word."""

DIGIT_READINGS = tuple(_DIGITS)
UNIT_READINGS = (*_UNITS, *_MYRIADS)
_ZERO = ("れい", "ぜろ")
_POINT = "てん"
_FRACTION_DIGITS = {
    **{name: digit for name, digit in _DIGITS.items() if name not in ("よ", "し", "く")},
    **{"れい": 0, "ぜろ": 0, "にー": 2, "ごー": 5},
}

_PARTS = {**_FRACTION_DIGITS, **_DIGITS, **_UNITS, **_MYRIADS, _POINT: 0}
_PART = re.compile("|".join(sorted(_PARTS, key=len, reverse=True)))
_GROUP = (
    "(?:(?:いっ|に|よん|ご|ろく|なな|はっ|きゅう)?せん|さんぜん)?"
    "(?:(?:(?:に|よん|ご|なな|きゅう)?ひゃ|さんびゃ|(?:ろっ|はっ)ぴゃ)[くっ])?"
    "(?:(?:に|さん|よん|ご|ろく|なな|しち|はち|きゅう)?(?:じゅう|じゅっ|じっ))?"
    f"(?:{'|'.join(_DIGITS)})?"
)
# A myriad needs a number before it, and a cut-off sound ends a number unless a unit needs it.
_NUMBER = re.compile(
    f"(?:{_GROUP}(?<=.)(?<![しよ])ちょう)?(?:{_GROUP}(?<=[くんうちにごな])(?<!ちょう)おく)?"
    f"(?:{_GROUP}(?<=[くんうちにごな])(?<!ちょう)(?<!おく)まん)?{_GROUP}"
)
_MISPLACED_STOP = re.compile("っ(?!$|せん|ぴゃ|ちょう)")

NUMERAL_RUN = re.compile(f"(?:{_PART.pattern}){{1,32}}")
"""Kana that may hold numbers."""


class SpelledNumber(NamedTuple):
    start: int
    end: int
    value: int
    """Of a decimal, the part before the point."""
    fraction: str = ""
    """The digits after the point, and the 万 or 億 after them."""


def openings() -> Iterator[str]:
    """Every number but a lone digit or unit starts with one of these."""
    for first, second in product(_PARTS, repeat=2):
        if _is_whole_number(first + second):
            yield first + second
    for first, digit in product((*_DIGITS, *_UNITS, *_ZERO), _FRACTION_DIGITS):
        yield first + _POINT + digit


def ranges() -> Iterator[str]:
    """Two digits in a row that give a rough number, as にさん does."""
    for first, second in product(_DIGITS, repeat=2):
        if _DIGITS[first] + 1 == _DIGITS[second] and not first.endswith("っ"):
            yield first + second


def find_numbers(run: str) -> Iterator[SpelledNumber]:
    """Every number in a match of `NUMERAL_RUN`, also those inside longer ones."""
    parts = list(_PART.finditer(run))
    for first, opening in enumerate(parts):
        start = opening.start()
        if opening[0] in _ZERO:
            yield from _decimals(start, 0, parts[first + 1 :])
        total = group = digit = 0
        for after, part in enumerate(parts[first:], first + 1):
            if not _is_whole_number(run[start : part.end()]):
                break
            if part[0] in _DIGITS:
                digit = _DIGITS[part[0]]
            elif part[0] in _UNITS:
                group, digit = group + (digit or 1) * _UNITS[part[0]], 0
            else:
                total, group, digit = total + (group + digit) * _MYRIADS[part[0]], 0, 0
            yield SpelledNumber(start, part.end(), total + group + digit)
            if not total and part[0] not in ("よ", "し", "く"):
                yield from _decimals(start, group + digit, parts[after:])


def _is_whole_number(spelled: str) -> bool:
    return bool(_NUMBER.fullmatch(spelled)) and not _MISPLACED_STOP.search(spelled)


def _decimals(start: int, value: int, parts: list[re.Match[str]]) -> Iterator[SpelledNumber]:
    fraction = ""
    for part in parts[1:] if parts and parts[0][0] == _POINT else ():
        if fraction and part[0] in _MYRIADS:
            myriad = in_kanji(_MYRIADS[part[0]])[-1]
            yield SpelledNumber(start, part.end(), value, fraction + myriad)
        if part[0] not in _FRACTION_DIGITS:
            break
        fraction += str(_FRACTION_DIGITS[part[0]])
        yield SpelledNumber(start, part.end(), value, fraction)


def in_kanji(value: int) -> str:
    """2026 is 二千二十六."""
    text = ""
    for group, myriad in _groups(value):
        for digit, unit in zip(f"{group:04}", ("千", "百", "十", ""), strict=True):
            if digit != "0":
                text += ("" if digit == "1" and unit else in_kanji_digits(int(digit))) + unit
        text += myriad
    return text or "〇"


def in_kanji_digits(value: int) -> str:
    """2026 is 二〇二六."""
    return "".join("〇一二三四五六七八九"[int(digit)] for digit in str(value))


def in_digits(value: int) -> str:
    """25000 is 2万5000, as newspapers write it."""
    return "".join(f"{group}{myriad}" for group, myriad in _groups(value)) or "0"


def _groups(value: int) -> list[tuple[int, str]]:
    groups = [(value // 10_000**n % 10_000, myriad) for n, myriad in enumerate(_MYRIAD_KANJI)]
    return [(group, myriad) for group, myriad in reversed(groups) if group]
