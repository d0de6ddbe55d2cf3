"""Romaji to kana, by a table."""

import os
import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from kanaforge.text.files import compose_marks, decode, read_file, split_cells
from kanaforge_schemas.errors import InputError

Rule = str | tuple[str, str]
"""What some keys write, or that and the keys that stay pending: `kk` is `("っ", "k")`."""

MAX_KEYS = 16
MAX_TABLE_BYTES = 1 << 20

_TITLES = re.compile("input|keys|romaji|入力|ローマ字", re.IGNORECASE)

# Consonants, and what they write before a, i, u, e and o.
_ROWS = {
    "": "あ い う え お",
    "k": "か き く け こ",
    "g": "が ぎ ぐ げ ご",
    "s": "さ し す せ そ",
    "z": "ざ じ ず ぜ ぞ",
    "t": "た ち つ て と",
    "d": "だ ぢ づ で ど",
    "n": "な に ぬ ね の",
    "h": "は ひ ふ へ ほ",
    "b": "ば び ぶ べ ぼ",
    "p": "ぱ ぴ ぷ ぺ ぽ",
    "m": "ま み む め も",
    "y": "や い ゆ いぇ よ",
    "r": "ら り る れ ろ",
    "w": "わ うぃ う うぇ を",
    "c": "か し く せ こ",
    "f": "ふぁ ふぃ ふ ふぇ ふぉ",
    "v": "ゔぁ ゔぃ ゔ ゔぇ ゔぉ",
    "q": "くぁ くぃ く くぇ くぉ",
    "j": "じゃ じ じゅ じぇ じょ",
    "sh": "しゃ し しゅ しぇ しょ",
    "ch": "ちゃ ち ちゅ ちぇ ちょ",
    "ts": "つぁ つぃ つ つぇ つぉ",
    "wh": "うぁ うぃ う うぇ うぉ",
    **dict.fromkeys(("x", "l"), "ぁ ぃ ぅ ぇ ぉ"),
}
# Consonants that write one kana and a small one.
_BEFORE_SMALL_Y = {
    **{"ky": "き", "gy": "ぎ", "sy": "し", "zy": "じ", "jy": "じ", "ty": "ち", "cy": "ち"},
    **{"dy": "ぢ", "ny": "に", "hy": "ひ", "by": "び", "py": "ぴ", "my": "み", "ry": "り"},
    **{"th": "て", "dh": "で", "fy": "ふ", "vy": "ゔ", "xy": "", "ly": ""},
}
_BEFORE_SMALL_VOWEL = {"kw": "く", "gw": "ぐ", "sw": "す", "tw": "と", "dw": "ど"}
_OTHERS = {
    **dict.fromkeys(("n", "nn", "n'", "xn"), "ん"),
    **dict.fromkeys(("xtu", "ltu", "xtsu", "ltsu"), "っ"),
    **{"xwa": "ゎ", "lwa": "ゎ", "xka": "ゕ", "lka": "ゕ", "xke": "ゖ", "lke": "ゖ"},
    **{"wyi": "ゐ", "wye": "ゑ"},
    **{"-": "ー", ",": "、", ".": "。", "[": "「", "]": "」", "/": "・", "~": "〜"},
    **{"!": "！", "?": "？"},
}


def _usual_rules() -> Iterator[tuple[str, Rule]]:
    rows = {consonant: row.split() for consonant, row in _ROWS.items()}
    for starts, smalls in ((_BEFORE_SMALL_Y, "ゃぃゅぇょ"), (_BEFORE_SMALL_VOWEL, "ぁぃぅぇぉ")):
        rows |= {keys: [kana + small for small in smalls] for keys, kana in starts.items()}
    for consonant, row in rows.items():
        yield from ((consonant + vowel, kana) for vowel, kana in zip("aiueo", row, strict=True))
    yield from ((key * 2, ("っ", key)) for key in "bcdfghjklmpqrstvwxyz")
    yield "tch", ("っ", "ch")
    yield from _OTHERS.items()


ROMAJI: Mapping[str, Rule] = MappingProxyType(dict(_usual_rules()))
"""The usual table: Hepburn, Kunrei, and what input methods add to them."""


class Romaji:
    """Applies a table. The longest rule wins, and a key that has no rule is written as it is."""

    def __init__(self, table: Mapping[str, Rule]) -> None:
        self._rules = {keys: _checked(keys, rule) for keys, rule in table.items()}
        self._outcomes: dict[str, tuple[str, ...]] = {}
        for keys, (written, _) in self._rules.items():
            for length in range(1, len(keys)):
                self._outcomes[keys[:length]] = (*self._outcomes.get(keys[:length], ()), written)

    def write(self, keys: str, is_last: bool = False) -> tuple[str, str]:
        """What the keys write, and those that wait for more. After the last key, none wait."""
        text = ""
        while keys and (is_last or keys not in self._outcomes):
            length = next((n for n in range(len(keys), 0, -1) if keys[:n] in self._rules), 1)
            written, pending = self._rules.get(keys[:length], (keys[0], ""))
            text, keys = text + written, pending + keys[length:]
        return text, keys

    def has_rule(self, keys: str) -> bool:
        return keys in self._rules

    def outcomes(self, pending: str) -> tuple[str, ...]:
        """What pending keys may still come to write."""
        return self._outcomes.get(pending, ())


def read_romaji(path: str | os.PathLike[str]) -> dict[str, Rule]:
    """A table as Mozc exports it: keys, kana and maybe pending keys, with tabs between."""
    table: dict[str, Rule] = {}
    text = decode(read_file(path, MAX_TABLE_BYTES), os.fspath(path))
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.startswith("# "):
            continue
        keys, *cells = split_cells(compose_marks(line))
        try:
            if not 1 <= len(cells) <= 2:
                raise InputError("expected keys, a tab and kana, and at most one more column")
            if not table and _TITLES.fullmatch(keys):
                continue
            table[keys] = _checked(keys, (cells[0], "".join(cells[1:])))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    if not table:
        raise InputError(f"{path} holds no romaji rule")
    return table


def _checked(keys: str, rule: Rule) -> tuple[str, str]:
    written, pending = (rule, "") if isinstance(rule, str) else rule
    if not 0 < len(keys) <= MAX_KEYS:
        raise InputError(f"a romaji rule must have 1 to {MAX_KEYS} keys, not {len(keys)}")
    if len(pending) >= len(keys):  # or typing might never end
        raise InputError(
            f"the romaji rule for {keys!r} must leave fewer keys pending than it takes"
        )
    return written, pending
