"""Clears what other tools leave in the Wikipedia text that they extract."""

import re

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.corpus.cleaning.document import HOLE
from kanaforge_pipeline.corpus.cleaning.web import decode_entities, remove_tags
from kanaforge_pipeline.corpus.cleaning.wikitext import LIST_MARKS, mark_leftovers

_JAPANESE = f"{HIRAGANA}{KATAKANA}{KANJI}ー"
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")
_HEADING = re.compile(r"\n(?:Section::::.*|[^\n。]{1,60}+(?<=\.)(?=\n))")
_NOTE_MARK = re.compile(
    r"\[(?:(?:注釈?|脚注|※|note)? ?\d{1,3}|要[^\[\]\n]{1,8}|[^\[\]\n]{1,8}[?？]|リンク切れ|編集)\]"
)
# CirrusSearch has the footnotes after the text, and the source of each formula.
_FOOTNOTE = re.compile(r"\^ (?<![0-9A-Za-z)] \^ )(?:[^^\n]{0,500}+\^ )*+[^^\n。]*+。?")
_TEX = re.compile(r"\{\\(?:display|text|script)style")
# A link that shows its page's whole title: 文化 (元号)元年
_QUALIFIER = re.compile(rf" \((?<=[{_JAPANESE}] \()[{KATAKANA}{KANJI}ー]{{1,12}}\)(?=[^\sはと])")


def strip_markup(text: str) -> str:
    text = _HEADING.sub("", remove_tags(decode_entities(f"\n{text}\n")))
    text = _QUALIFIER.sub("", LIST_MARKS.sub("\n", text))
    for mark, pattern, stand_in in (
        ("_", _PLACEHOLDER, HOLE),
        ("\\", _TEX, HOLE),
        ("[", _NOTE_MARK, ""),
        ("^", _FOOTNOTE, "\n"),
    ):
        if mark in text:
            text = pattern.sub(stand_in, text)
    return mark_leftovers(text)
