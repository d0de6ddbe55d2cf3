"""Writes out the marks that repeat kana: ゝ, ゞ, and the long one that Aozora Bunko types ／＼."""

import re
import unicodedata
from functools import cache, lru_cache

from sudachipy import Dictionary

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.corpus.cleaning.document import HOLE

_SHORT_MARK = re.compile(f"[ゝゞヽヾ](?<=([{HIRAGANA}{KATAKANA}]).)")
_LONG_MARK = re.compile("／([″゛]?)＼")
_LONGEST_WORD = 6
_LETTERS = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}ー]*\\Z")
_KATAKANA_WORD = re.compile(f"(?<![{KATAKANA}ー])[{KATAKANA}ー]{{2,5}}\\Z")


def expand_repeat_marks(text: str) -> str:
    if any(mark in text for mark in "ゝゞヽヾ"):
        text = _SHORT_MARK.sub(
            lambda mark: _voiced(mark[1]) if mark[0] in "ゞヾ" else mark[1], text
        )
    parts = _LONG_MARK.split(text)
    repeat = HOLE
    for i in range(1, len(parts), 2):
        if before := parts[i - 1][-_LONGEST_WORD:]:  # Otherwise it repeats the mark before it.
            repeat = _repeat(before, is_voiced=bool(parts[i]))
        parts[i] = repeat
    return "".join(parts)


@lru_cache(maxsize=1 << 12)
def _repeat(before: str, is_voiced: bool) -> str:
    """The mark does not say how much it repeats, so the doubled word must be a known one."""
    if katakana := _KATAKANA_WORD.search(before):
        return _voiced(katakana[0]) if is_voiced else katakana[0]
    letters = _LETTERS.findall(before)[0]
    for word in (letters[at:] for at in range(len(letters) - 1)):
        repeat = _voiced(word) if is_voiced else word
        if len(_dictionary().lookup(word + repeat)):
            return repeat
    return HOLE


@cache
def _dictionary() -> Dictionary:
    return Dictionary()


def _voiced(word: str) -> str:
    first = unicodedata.normalize("NFC", f"{word[0]}\u3099")
    return first + word[1:] if len(first) == 1 else word
