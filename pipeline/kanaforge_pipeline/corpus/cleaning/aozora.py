"""Resolves the markup in the body of an Aozora Bunko work."""

import re
import unicodedata

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA, to_hiragana
from kanaforge.text.normalize import normalize
from kanaforge_pipeline.corpus.cleaning.document import HOLE, Glosses
from kanaforge_pipeline.corpus.cleaning.repeat_marks import expand_repeat_marks

_MAX_NOTE_DEPTH = 4
_INNERMOST_NOTE = re.compile("［＃((?:[^［］\n]++|［(?!＃)[^［］\n]*+］)*+)］")
# A note in two small lines, set within the sentence, often in parentheses.
_WARICHU = re.compile(
    "(（)?［＃(?:ここから)?割り?注］.{0,2000}?［＃(?:ここで)?割り?注終わ?り］(?(1)）)", re.DOTALL
)
# Older files number their notes, and list them at the end.
_ENDNOTE = re.compile(r"\n(?:※\d+[ \u3000]|［(?:※|自注)\d+］).*")
_NOTE_NUMBER = re.compile(r"［(?:※|自注)\d+］")
_JIS_CODE = re.compile(r"(?<![\d-])([12])-(\d{1,2})-(\d{1,2})(?![\d-])")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})")
# A gaiji may be one of the markup's characters: a private-use code stands in until the end.
_MARKS = "《》［］｜〔〕＃※"
_ESCAPES = {mark: chr(0xF8F0 + i) for i, mark in enumerate(_MARKS)}
_RUBY = re.compile("《[^《》\n]*+》")
# Ruby follows its base, so the text is searched reversed. A base starts at ｜, or is all kanji.
_KANA = f"{HIRAGANA}{KATAKANA}ー"
_RUBY_BACKWARDS = re.compile(f"》([{_KANA}]++)《([{_KANA}{KANJI}]++(?=｜)|[{KANJI}ヶ]++)")
_ACCENTED = re.compile("〔(?=[^〔〕]*?[A-Za-z]['`^~:&,/_])([ -~]++)〕")
_ACCENT = re.compile("([aeiouyAEIOUY]['`^:_]|[anoANO]~|[cC],|[aA]&|[oO]/)")
_COMBINING = dict(
    zip("'`^:_~,&/", "\u0301\u0300\u0302\u0308\u0304\u0303\u0327\u030a\u0338", strict=True)
)


def strip_markup(text: str, glosses: Glosses) -> str:
    if "注終" in text:
        text = _WARICHU.sub("", text)
    for _ in range(_MAX_NOTE_DEPTH):
        if "［＃" in text:
            text = _resolve_notes(text)
    text = expand_repeat_marks(_remove_ruby(text, glosses))
    if "［" in text or "※" in text:
        text = _NOTE_NUMBER.sub("", _ENDNOTE.sub("", text))
    if "〔" in text:
        text = _ACCENTED.sub(lambda span: _ACCENT.sub(_accent, span[1]), text)
    for leftover in ("［＃", "《", "》", "※"):
        text = text.replace(leftover, HOLE)
    for mark, escape in _ESCAPES.items():
        text = text.replace(escape, mark)
    return text


def _resolve_notes(text: str) -> str:
    parts = _INNERMOST_NOTE.split(text)
    for i in range(1, len(parts), 2):
        if parts[i - 1].endswith("※"):
            parts[i - 1], parts[i] = parts[i - 1][:-1], _gaiji(parts[i])
        else:
            parts[i] = ""
    return "".join(parts)


def _gaiji(note: str) -> str:
    """The character that a note describes, by its JIS X 0213 or Unicode number."""
    character = HOLE
    if code := _JIS_CODE.search(note):
        plane, row, cell = map(int, code.groups())
        if row <= 94 and cell <= 94:
            euc = b"\x8f" * (plane - 1) + bytes([row + 160, cell + 160])
            character = euc.decode("euc_jis_2004", "replace")
    elif code := _UNICODE.search(note):
        character = chr(int(code[1], 16))
    return "々" if character == "〻" else _ESCAPES.get(character, character)


def _remove_ruby(text: str, glosses: Glosses) -> str:
    if pairs := _RUBY_BACKWARDS.findall(text[::-1]):
        readings, bases = ("\n".join(column)[::-1] for column in zip(*pairs, strict=True))
        glosses.update(zip(normalize(bases).split(), to_hiragana(readings).split(), strict=True))
    return _RUBY.sub("", text).replace("｜", "")


def _accent(pair: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", pair[0][0] + _COMBINING[pair[0][1]])
