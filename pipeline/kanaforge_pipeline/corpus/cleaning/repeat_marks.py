"""Writes out the marks that repeat kana: ゝ, ゞ, and the long one that Aozora Bunko types ／＼."""

import re
import unicodedata

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.corpus.cleaning.document import HOLE

_SHORT_MARK = re.compile(f"[ゝゞヽヾ](?<=([{HIRAGANA}{KATAKANA}]).)")
_LONG_MARK = re.compile("／([″゛]?)＼")
_SMALL = "ゃゅょぁぃぅぇぉャュョ"
_LONGER_WORDS = "ところ|かえす|かわる|それは|これは|ひとつ|ひとり|あとから|まだか|どうか|ちっと"
# The mark does not say how much it repeats. Nearly always it is two morae.
_REPEATED = re.compile(
    f"(?:{_LONGER_WORDS}|(?<![{KATAKANA}ー])[{KATAKANA}ー]{{2,5}}|[{HIRAGANA}]{{2}}り(?<=[らろたわ]り)"
    f"|(?:(?![{_SMALL}])[{HIRAGANA}{KATAKANA}{KANJI}ー][{_SMALL}]?){{2}})\\Z"
)
_LOOK_BACK = 8


def expand_repeat_marks(text: str) -> str:
    if any(mark in text for mark in "ゝゞヽヾ"):
        text = _SHORT_MARK.sub(
            lambda mark: _voiced(mark[1]) if mark[0] in "ゞヾ" else mark[1], text
        )
    parts = _LONG_MARK.split(text)
    repeated = HOLE
    for i in range(1, len(parts), 2):
        if before := parts[i - 1][-_LOOK_BACK:]:  # Otherwise the mark repeats the mark before it.
            repeated = word[0] if (word := _REPEATED.search(before)) else HOLE
        parts[i] = _voiced(repeated) if parts[i] else repeated
    return "".join(parts)


def _voiced(word: str) -> str:
    first = unicodedata.normalize("NFC", f"{word[0]}\u3099")
    return first + word[1:] if len(first) == 1 else word
