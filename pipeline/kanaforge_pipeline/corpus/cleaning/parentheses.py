"""Takes reading glosses and the remains of templates out of parentheses, in normalized text."""

import re

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA, to_hiragana
from kanaforge_pipeline.corpus.cleaning.document import HOLE, Glosses

_LONGEST_WORD = 40
_INSIDE = r"[^()\n]{0,200}+"
_REMARK = re.compile(rf" ?\({_INSIDE}(?:\({_INSIDE}\){_INSIDE}){{0,4}}+\)(?: (?![ -~]))?")
_KANA = f"{HIRAGANA}{KATAKANA}ー"
_STARTS_WITH_KANA = re.compile(
    rf"\( ?([{_KANA}][{_KANA} ・=]{{0,60}}+)(?:(\))(?: (?![ -~]))?|[、,;/] ?(?!\)))"
)
_WORD_BACKWARDS = re.compile(f"[{KANJI}{KATAKANA}ー]+")
_OKURIGANA_WORD_BACKWARDS = re.compile(
    f"[{HIRAGANA}]{{1,2}}[{KANJI}]+(?:[りちきみびけめえし][{KANJI}]+)?"
)
_KATAKANA_RUN = re.compile(f"[{KATAKANA}]+")
_SEPARATORS = re.compile("[ ・=]")
# These are remarks, not readings: 人口(ただし、推計)
_NOT_A_READING = re.compile(
    "ただし|または|あるいは|もしくは|つまり|すなわち|および|なお|また|たとえば|ちなみに|しかし"
    "|もちろん|いわゆる|おそらく|たぶん|のちに?|うち|ともに|いずれも|そして|これ[はも]|ここでは"
    "|.*(?:など|のみ|ともいう|とも|による|である|です|ます|だった)"
)


def remove_holed_remarks(text: str) -> str:
    """Removes parentheses that hold a hole, so that the sentence around them can be kept."""
    if HOLE not in text:
        return text
    lines = text.split("\n")
    return "\n".join(_REMARK.sub(_unless_holed, line) if HOLE in line else line for line in lines)


def _unless_holed(remark: re.Match[str]) -> str:
    return "" if HOLE in remark[0] else remark[0]


def remove_glosses(text: str, title: str, glosses: Glosses) -> str:
    """峠(とうげ) becomes 峠, and 峠(とうげ、英: pass) becomes 峠(英: pass)."""
    headword = _SEPARATORS.sub("", title.partition("(")[0])
    kept: list[str] = []
    position = 0
    while match := _STARTS_WITH_KANA.search(text, position):
        start = match.start()
        before = text[max(0, start - _LONGEST_WORD) : start].rstrip(" ")
        reading = _SEPARATORS.sub("", match[1])
        surface = _glossed_word(before, reading, headword)
        if surface:
            glosses[surface, to_hiragana(reading)] += 1
            kept.append(
                text[position:start].rstrip(" ") if match[2] else text[position : start + 1]
            )
        else:
            kept.append(text[position : match.end()])
        position = match.end()
    return "".join([*kept, text[position:]])


def _glossed_word(before: str, reading: str, headword: str) -> str:
    if _NOT_A_READING.fullmatch(reading):
        return ""
    before = before.rstrip("』」")
    if headword and _SEPARATORS.sub("", before.rpartition("\n")[2]).lstrip("『「") == headword:
        return headword
    word = _WORD_BACKWARDS.match(before[::-1])
    if not word and before.endswith(reading[-1]):
        word = _OKURIGANA_WORD_BACKWARDS.match(before[::-1])
    surface = word[0][::-1] if word else ""
    # Other katakana in parentheses is more often an example or another name: 首都(パリ)
    return surface if all(run in surface for run in _KATAKANA_RUN.findall(reading)) else ""
