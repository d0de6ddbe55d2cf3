"""Results on standard output: tables for people, JSON for programs."""

import json
import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# Controls, format characters such as direction marks, surrogates, and line separators.
_UNPRINTABLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_EMOJI_JOINER = "\u200d"


def printable(text: str) -> str:
    """The text with an escape in place of each character that would steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _UNPRINTABLE and character != _EMOJI_JOINER
        else character
        for character in text
    )


def display_width(text: str) -> int:
    """The terminal columns that printable text takes: two for a kanji, none for a mark."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> str:
    """Columns that line up. `align` has `<` or `>` for each; its last mark serves for the rest."""
    lines = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]
    sides = align.ljust(len(header), align[-1:] or "<")
    return "\n".join(
        "  ".join(map(_pad, line, widths, sides, strict=False)).rstrip(" ") for line in lines
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> None:
    print(format_table(header, rows, align))


def print_json(value: Any, indent: int | None = 2) -> None:
    """Strict JSON, in which infinity and NaN are null. `indent=None` gives one line."""
    print(json.dumps(_finite(value), ensure_ascii=False, indent=indent))


def _pad(cell: str, width: int, side: str) -> str:
    padding = " " * (width - display_width(cell))
    return cell + padding if side == "<" else padding + cell


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value
