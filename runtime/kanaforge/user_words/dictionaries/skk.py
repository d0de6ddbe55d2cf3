"""SKK dictionaries: `かんじ /漢字/幹事;an annotation/`.

Left out, because they are not words that a kana reading names: entries with a number in them
(`#かい`), Latin abbreviations (`file`), and Lisp forms other than `concat` and the ignore list.
"""

import codecs
import re
from collections.abc import Iterator

from kanaforge.text.files import SPACES
from kanaforge.text.kana import READING
from kanaforge.user_words.dictionaries.entry import (
    PLAIN_READING,
    DictionaryEntry,
    Role,
    normal_reading,
)
from kanaforge_schemas.errors import InputError

OKURI_POS = "送りあり"
"""The label of a stem with its first okurigana, such as 書き from `かk /書/`."""
PREFIX_POS = "接頭語"
SUFFIX_POS = "接尾一般"

LINE_START = re.compile(r"[^ \t]+(?:[ \u3000]+/|\t/[^\t]+/$)")

# The kana that each letter at the end of an okuri-ari reading can stand for.
_OKURIGANA = {
    "a": "あ", "i": "い", "u": "う", "e": "え", "o": "お",
    "k": "かきくけこ", "g": "がぎぐげご", "s": "さしすせそ", "z": "ざじずぜぞ", "j": "じ",
    "t": "たちつてとっ", "c": "ち", "d": "だぢづでど", "n": "なにぬねのん",
    "h": "はひふへほ", "f": "ふ", "b": "ばびぶべぼ", "p": "ぱぴぷぺぽ",
    "m": "まみむめも", "y": "やゆよ", "r": "らりるれろ", "w": "わを",
}  # fmt: skip
# Emacs's names, and supersets where files really use them.
_CODECS = {"euc-jp": "euc_jis_2004", "euc-japan": "euc_jis_2004", "shift_jis": "cp932"}

_CODING = re.compile(rb";.*?coding:\s*([\w-]+?)(?:-unix|-dos|-mac)?(?![\w-])", re.IGNORECASE)
_OKURI_READING = re.compile(f"([{READING}]+)([a-z])")
_OKURI_BLOCK = re.compile(f"(?<=/)\\[([{READING}]+)/([^\\]\\[]*)\\]/")
_LISP_FORM = re.compile(r"\(([a-z][\w-]*)(?: .*)?\)", re.ASCII)
_LISP_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_LISP_ESCAPE = re.compile(r"\\([0-7]{1,3}|.)")
_CONCAT = re.compile(rf"\(concat(?: +{_LISP_STRING.pattern})+ *\)")


def declared_encoding(content: bytes, where: str) -> str | None:
    """The codec that the first line names, as in `;; -*- coding: euc-jp -*-`."""
    coding = _CODING.match(content[:1000])
    if not coding:
        return None
    name = coding[1].decode().lower().removesuffix("-with-signature")
    try:
        codec = _CODECS.get(name) or codecs.lookup(name).name
        b" ".decode(codec)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{where}, line 1: unknown coding {name!r}: use utf-8") from error
    return codec


def parse_line(line: str) -> list[DictionaryEntry]:
    """The entries of a line that matches `LINE_START`."""
    reading, candidates = re.split(r"\s+/", line, maxsplit=1)
    if candidates and not candidates.endswith("/"):
        raise ValueError("the last candidate has no closing /")
    if PLAIN_READING.fullmatch(reading):
        return _entries(reading, candidates)
    if okuri := _OKURI_READING.fullmatch(reading):
        return list(_okuri_entries(okuri[1], okuri[2], "/" + candidates))
    if reading.isascii() or "#" in reading:
        return []
    pos = PREFIX_POS if reading.endswith(">") else SUFFIX_POS if reading.startswith(">") else ""
    return _entries(normal_reading(reading.strip(">")), candidates, pos)


def _okuri_entries(stem: str, letter: str, candidates: str) -> Iterator[DictionaryEntry]:
    """A block such as `[く/書/]` gives the exact okurigana; other words get the whole row."""
    exact = [
        (word, okurigana)
        for okurigana, block in _OKURI_BLOCK.findall(candidates)
        for word in _entries(stem, block)
    ]
    placed = {word for word, _ in exact}
    guessed = [
        (word, okurigana)
        for word in _entries(stem, _OKURI_BLOCK.sub("", candidates))
        if word not in placed
        for okurigana in _OKURIGANA.get(letter, "")
    ]
    for word, okurigana in exact + guessed:
        yield DictionaryEntry(stem + okurigana, word.surface + okurigana, OKURI_POS, word.role)


def _entries(reading: str, candidates: str, pos: str = "") -> list[DictionaryEntry]:
    entries = []
    for candidate in candidates.split("/"):
        if not candidate:
            continue
        word = candidate.partition(";")[0]
        word = word.strip(SPACES) or word  # a space may itself be the word
        if word.startswith("(") and (form := _LISP_FORM.fullmatch(word)):
            if form[1] == "skk-ignore-dic-word":
                entries += [
                    DictionaryEntry(reading, each, pos, Role.SUPPRESSED)
                    for each in _strings(word)
                    if each
                ]
                continue
            word = "".join(_strings(word)) if _CONCAT.fullmatch(word) else ""
        if word:
            entries.append(DictionaryEntry(reading, word, pos))
    return entries


def _strings(form: str) -> list[str]:
    return [_LISP_ESCAPE.sub(_unescape, text) for text in _LISP_STRING.findall(form)]


def _unescape(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 8)) if escape[1][0] in "01234567" else escape[1]
