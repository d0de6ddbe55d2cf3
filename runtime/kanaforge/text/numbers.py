"""Numbers spelled out in kana, and the ways to write them."""

import re
from collections.abc import Iterator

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

UNIT_READINGS = frozenset(_UNITS | _MYRIADS)
"""Every number of 10 or more has one of these in it."""

_PART = re.compile("|".join(sorted(_DIGITS | _UNITS | _MYRIADS, key=len, reverse=True)))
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

NUMERAL_RUN = re.compile(
    f"(?:{'|'.join(_DIGITS)})?(?:じゅ[うっ]|じっ|[ひびぴ]ゃ[くっ]|[せぜま]ん|おく|ちょう)"
    f"(?:{_PART.pattern}){{0,30}}"
)
"""Kana that may hold a number of 10 or more."""


def find_numbers(run: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of every number of 10 or more in a match of `NUMERAL_RUN`."""
    parts = list(_PART.finditer(run))
    for first, opening in enumerate(parts):
        if opening[0] in _MYRIADS:
            continue
        total = group = digit = 0
        for part in parts[first:]:
            spelled = run[opening.start() : part.end()]
            if part[0] in _DIGITS:
                digit = _DIGITS[part[0]]
            elif part[0] in _UNITS:
                group, digit = group + (digit or 1) * _UNITS[part[0]], 0
            else:
                total, group, digit = total + (group + digit) * _MYRIADS[part[0]], 0, 0
            if not _NUMBER.fullmatch(spelled) or _MISPLACED_STOP.search(spelled):
                break
            if total + group >= 10:
                yield opening.start(), part.end(), total + group + digit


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
