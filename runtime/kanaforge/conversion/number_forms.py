"""The other ways to write a number that a segment begins with."""

import re

from kanaforge.text import numbers
from kanaforge.text.normalize import normalize
from kanaforge.text.word_classes import KANJI_NUMERALS

_DIGITS = str.maketrans(KANJI_NUMERALS[:10], "0123456789", ",")
_UNITS = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "億": 10**8, "兆": 10**12}
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_NUMBER = re.compile("(?!0.|[万億兆])[0-9十百千万億兆]{1,40}")
_PART = re.compile("[0-9]+|.")
_LIMIT = 10**16


def number_forms(surface: str) -> list[str]:
    """For 2万5000: 25000, 25,000, ２５０００, 2万5000, 二万五千, 二五〇〇〇. Else empty."""
    text = normalize(surface).translate(_DIGITS)
    if not _NUMBER.fullmatch(text) or (value := _value(text)) >= _LIMIT:
        return []
    return [
        str(value),
        f"{value:,}",
        str(value).translate(_FULL_WIDTH),
        numbers.in_digits(value),
        numbers.in_kanji(value),
        numbers.in_kanji_digits(value),
    ]


def _value(text: str) -> int:
    total = group = digits = 0
    for part in _PART.findall(text):
        if part in _UNITS:
            group, digits = group + (digits or 1) * _UNITS[part], 0
        elif part in _MYRIADS:
            total, group, digits = total + (group + digits) * _MYRIADS[part], 0, 0
        else:
            digits = int(part)
    return total + group + digits
