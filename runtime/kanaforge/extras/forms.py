"""Other forms of a text: half-width, full-width, another letter case, circled and squared."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import chain

from kanaforge.text.kana import to_katakana
from kanaforge.text.normalize import normalize

_HALF_WIDTH = {ord(normalize(chr(code))): code for code in range(ord("｡"), ord("ﾟ") + 1)}
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)} | {0x20: 0x3000}
_ASCII = re.compile("[ -~]")
_KANA = re.compile("[ぁ-ヺ]")
_ENCLOSED = ("①⓿", "❶❿", "ⅠⅫ", "ⅰⅻ", "㈠㉃", "㉑㉟", "㊀㏿")
"""The first and last character of each range."""


def half_width_katakana(reading: str) -> str:
    # Half-width kana has its voicing marks apart.
    apart = _KANA.sub(lambda kana: unicodedata.normalize("NFD", kana[0]), to_katakana(reading))
    return apart.translate(_HALF_WIDTH)


def widths_and_cases(text: str) -> list[str]:
    """For a text with Latin letters, digits or their punctuation; otherwise empty."""
    narrow = normalize(text)
    if not _ASCII.search(narrow):
        return []
    cases = dict.fromkeys([narrow, narrow.lower(), narrow.upper(), narrow.capitalize()])
    return [form for case in cases for form in (case, case.translate(_FULL_WIDTH))]


def enclosed(text: str) -> list[str]:
    """The single characters that stand for a text: ① and Ⅰ for 1, ㈱ for 株, ㌔ for キロ."""
    return _enclosed().get(normalize(text), [])


@cache
def _enclosed() -> dict[str, list[str]]:
    table = defaultdict(list)
    for code in chain(*(range(ord(ends[0]), ord(ends[1]) + 1) for ends in _ENCLOSED)):
        character = chr(code)
        text = normalize(character).strip("().")
        if code < ord("㈠") and character.isnumeric():
            text = f"{unicodedata.numeric(character):.0f}"
        table[text].append(character)
    return dict(table)
