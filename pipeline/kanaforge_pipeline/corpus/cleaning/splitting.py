"""Cuts normalized text into sentences. Compiled, because it looks at every character."""

import re

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_pipeline.corpus.cleaning.document import HOLE

MAX_SENTENCE = 2000
"""In characters. Sudachi refuses more than 49,149 bytes."""

# A bracket that stays open for longer is a slip, or a speech that is better split.
_MAX_BRACKETED = 400
_OPENERS = "「『([【〈《〔“〝"
_CLOSERS = "」』)]】〉》〕”〟"

# After ! or ?, these go on with the same sentence: 本当?と聞いた。
_QUOTING = re.compile(
    rf"って|、|と(?:[、{KANJI}]|い[ういっわえ]|[のかはもで]|おも|き[いかく])|[をがに](?![{HIRAGANA}])"
)
# After a closing quotation mark that follows a full stop: 「行こう。」と言った。
_PARTICLE = re.compile(r" ?(?:[、,。とっのがをはもにでやへ]|など|なん|から|[-―—.])")

_HIRAGANA, _KATAKANA, _KANJI, _HOLE, _STOP, _OPEN, _CLOSE, _NEWLINE = (1 << n for n in range(8))


def _classify_characters() -> bytes:
    everything = "".join(map(chr, range(0x10000)))
    kinds = bytearray(len(everything))
    for kind, characters in (
        (_HIRAGANA, HIRAGANA),
        (_KATAKANA, KATAKANA),
        (_KANJI, KANJI),
        (_HOLE, HOLE),
        (_STOP, "。!?."),
        (_OPEN, re.escape(_OPENERS)),
        (_CLOSE, re.escape(_CLOSERS)),
        (_NEWLINE, "\n"),
    ):
        for run in re.finditer(f"[{characters}]+", everything):
            kinds[run.start() : run.end()] = bytes([kind]) * len(run[0])
    return bytes(kinds)


_KINDS = _classify_characters()


def split_sentences(text: str, needs_kana: bool) -> tuple[list[str], int, int]:
    """The sentences, and how many more were dropped for a hole and for having no Japanese."""
    sentences: list[str] = []
    with_hole = foreign = start = 0
    while start < len(text):
        if text[start] in " \n":
            start += 1
            continue
        end = _sentence_end(text, start)
        kinds = _kinds_within(text, start, end)
        if not kinds & (_HIRAGANA | _KATAKANA) and (needs_kana or not kinds & _KANJI):
            foreign += not (kinds & _HOLE and end - start == 1)
        elif kinds & _HOLE:
            with_hole += 1
        else:
            sentences.append(text[start:end].rstrip())
        start = end
    return sentences, with_hole, foreign


def _kind_at(text: str, i: int) -> int:
    if i < 0 or i >= len(text):
        return _NEWLINE
    code = ord(text[i])
    if code < 0x10000:
        return _KINDS[code]
    return _KANJI if 0x20000 <= code < 0x40000 else 0


def _kinds_within(text: str, start: int, end: int) -> int:
    kinds = 0
    for i in range(start, end):
        kinds |= _kind_at(text, i)
    return kinds


def _sentence_end(text: str, start: int) -> int:
    limit = start + MAX_SENTENCE
    i = start
    while i < limit:
        kind = _kind_at(text, i)
        if kind < _STOP:
            i += 1
        elif kind == _NEWLINE:
            return i
        elif kind == _OPEN:
            end = _bracket_end(text, i, min(limit, i + _MAX_BRACKETED))
            if i == start and _quotation_stands_alone(text, end):
                return end
            i = end
        elif kind == _STOP:
            end = i + 1
            while end < limit and _kind_at(text, end) & (_STOP | _CLOSE):
                if text[end] == "." and text[end - 1] == "。":  # An ellipsis opens the next.
                    break
                end += 1
            if _ends_sentence(text, i, end):
                return end
            i = end
        else:
            i += 1
    return _forced_end(text, start, limit)


def _bracket_end(text: str, opening: int, limit: int) -> int:
    """Just past the bracket's partner; just past the bracket itself if it has none."""
    opener = text[opening]
    which = 0
    while _OPENERS[which] != opener:
        which += 1
    closer = _CLOSERS[which]
    depth = 0
    for i in range(opening, min(limit, len(text))):
        character = text[i]
        if character == opener:
            depth += 1
        elif character == closer:
            depth -= 1
            if depth == 0:
                return i + 1
        elif character == "\n":
            break
    return opening + 1


def _quotation_stands_alone(text: str, end: int) -> bool:
    if _kind_at(text, end - 1) != _CLOSE or _kind_at(text, end - 2) != _STOP:
        return False
    if text[end - 2] != "。":  # Titles end in ! too: 『進め!』第2巻
        return _kind_at(text, end) == _OPEN and text[end] == "「"
    return _PARTICLE.match(text, end) is None


def _ends_sentence(text: str, first: int, end: int) -> bool:
    """Whether the run of stops and closing brackets in text[first:end] ends a sentence."""
    if _kind_at(text, end) == _NEWLINE:
        return True
    if _kind_at(text, end - 1) == _CLOSE:
        return text[end - 2] == "。" and _PARTICLE.match(text, end) is None
    if text[first] == "。" or text[end - 1] == "。":
        return True
    before = _kind_at(text, first - 1)
    follows_japanese = before & (_HIRAGANA | _KATAKANA | _KANJI | _CLOSE) != 0
    if text[end - 1] != ".":
        is_in_name = before == _NEWLINE or (not follows_japanese and text[first - 1] < "\x80")
        return not is_in_name and _QUOTING.match(text, end) is None
    # Not an ellipsis, a decimal point, an initial or a file's extension.
    if end - first > 1 or not follows_japanese or "a" <= text[end] <= "z":
        return False
    return before == _HIRAGANA or text[end] == " " or text[end] > "\x7f"


def _forced_end(text: str, start: int, limit: int) -> int:
    """Where to cut a sentence that is too long: at a comma or a space, if there is one."""
    if _kind_at(text, limit) == _NEWLINE:
        return limit
    for i in range(limit - 1, start + MAX_SENTENCE // 2, -1):
        if text[i] in "、, ":
            return i + 1
    return limit
