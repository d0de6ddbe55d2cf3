"""Finds where words are missing from normalized Wikipedia text, though nothing marks the place.

Extractors delete templates and formulas without a trace, and a sentence may run through a
displayed formula or quotation. What remains is ungrammatical in a few telltale ways.
"""

import re

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.corpus.cleaning.document import HOLE

_JAPANESE = f"{HIRAGANA}{KATAKANA}{KANJI}ー"
_PARTICLE = (
    rf"(?:を|(?:[はがのにでやへと]|と[はもの]|に[はも]|で[はも]|から|より|など)(?![{HIRAGANA}])"
    "|と(?:い[うっえ]|す[るれ]|して|な[るっり]|おく)|であ[るりっ]|に(?:よ[るりっ]|つい|お[いけ]))"
)
# Each pattern starts with a fixed character, which the regex engine finds quickly.
_STARTS_MIDWAY = re.compile(rf"\n(?= ?(?:[、,]|(?![がで]、|でも|では|とは|にも|より){_PARTICLE}))")
_STOPS_MIDWAY = re.compile(r"\n(?<=[、はをがにとでの]\n)(?<!こと\n)(?<!もの\n)")
_EMPTY_QUOTES = ("「」", "『』", "「 」", "“”")
_ORPHANED = (
    re.compile(rf" (?<=[{_JAPANESE}、。] )(?={_PARTICLE}|[、。])"),
    re.compile(rf"。(?=、|(?![がでとによ]){_PARTICLE})"),
    re.compile(rf"、(?=[、。]|[をはが][、{KANJI}](?<!が、))"),
    re.compile(r"を(?<=[はを]を)"),
)
_HOLLOW_REMARKS = (
    re.compile(r"、(?=\))"),
    re.compile(r"\((?= ?[、,;:]| \)|(?<![0-9A-Za-z_]\()\))"),
    re.compile(r"\)(?:(?<=[,;:]\))|(?<=[,;:、] \)))"),
)


def mark_broken_lines(text: str) -> str:
    """Lines that start or stop in the middle of a sentence, and brackets around nothing."""
    for quotes in _EMPTY_QUOTES:
        text = text.replace(quotes, HOLE)
    for pattern in _HOLLOW_REMARKS:
        text = pattern.sub(_with_hole, text)
    return _STARTS_MIDWAY.sub(f"\n{HOLE}", _STOPS_MIDWAY.sub(f"{HOLE}\n", text))


def mark_deleted_words(text: str) -> str:
    """Particles and commas that have lost the word they belong to."""
    for pattern in _ORPHANED:
        text = pattern.sub(_with_hole, text)
    return text


def _with_hole(mark: re.Match[str]) -> str:
    return HOLE + mark[0] if mark[0] == ")" else mark[0] + HOLE
