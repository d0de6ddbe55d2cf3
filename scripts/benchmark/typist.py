"""A simulated typist, who takes a completion whenever one is right."""

import re
from collections import Counter
from typing import NamedTuple

from kanaforge import Converter
from kanaforge.session.romaji import ROMAJI

SUGGESTIONS = 5

_ROMAJI_KEYS = {
    kana: len(keys)
    for keys, kana in sorted(ROMAJI.items(), key=lambda rule: -len(rule[0]))
    if isinstance(kana, str)
}
_SYLLABLE = re.compile("|".join([*(kana for kana in _ROMAJI_KEYS if len(kana) > 1), "(?s:.)"]))
_VOWEL_N_OR_Y = re.compile("[あいうえおな-のやゆよん]")


class Keys(NamedTuple):
    """What it takes to write one text. Each count includes the keys that take a completion."""

    romaji: int
    kana: int
    kana_and_conversions: int
    """With a key to convert each segment that no completion finished."""


def romaji_keys(reading: str) -> int:
    """By the shortest spelling: si and not shi, a doubled consonant, and nn only where needed."""
    return sum(
        1 + bool(_VOWEL_N_OR_Y.match(reading, syllable.end())) if syllable[0] == "ん"
        else 1 if syllable[0] == "っ"
        else _ROMAJI_KEYS.get(syllable[0], 1)
        for syllable in _SYLLABLE.finditer(reading)
    )  # fmt: skip


def count_keys(converter: Converter, reading: str, answer: str) -> tuple[Keys, Keys]:
    """Without completion, and with it.

    The typist converts at the end of each segment, so one wrong word does not spoil the rest.
    """
    path = converter.explain(reading, answer)
    ends, written = {}, 0
    for segment in path.segments if path else ():
        written += len(segment.surface)
        ends[segment.end] = written
    ends[len(reading)] = len(answer)

    keys: Counter[str] = Counter()
    start = end = written = 0
    while start < len(reading):
        right = [
            (len(each.reading), len(each.surface))
            for each in converter.complete(reading[start:end], SUGGESTIONS, answer[:written])
            if reading.startswith(each.reading, start) and answer.startswith(each.surface, written)
        ]
        keys["romaji"] += romaji_keys(reading[start:end]) if right else 0
        if right:
            keys.update(("romaji", "kana"))
            start = end = start + max(right)[0]
            written += max(right)[1]
            continue
        end += 1
        keys["kana"] += 1
        if end in ends:
            keys.update(romaji=romaji_keys(reading[start:end]), conversions=1)
            start, written = end, ends[end]
    plain = Keys(romaji_keys(reading), len(reading), len(reading) + len(ends))
    return plain, Keys(keys["romaji"], keys["kana"], keys["kana"] + keys["conversions"])
