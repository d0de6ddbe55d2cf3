"""Symbols by the names in `symbols.tsv`, and emoji by their Japanese names in Unicode's CLDR."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from kanaforge.text.kana import KANJI, KATAKANA, to_hiragana
from kanaforge.text.normalize import normalize

MAX_EMOJI = 12
"""For one word. Over a hundred have 顔 in their names."""

# A lone kanji counts only where it is no stem: 顔 in ネコの顔, but not 赤 in 赤いハート.
_WORD = re.compile(f"[{KATAKANA}ー]{{2,}}|[{KANJI}]{{2,}}|[{KANJI}](?=$|[のと_{KATAKANA}])")


def symbols_named(reading: str) -> list[str]:
    return _symbols().get(normalize(reading), [])


def emoji_named(name: str) -> list[str]:
    """Those with this very name. Hiragana and katakana are alike."""
    return _emoji()[0].get(to_hiragana(name), [])


def emoji_about(word: str) -> list[str]:
    """Those with this word in a longer name."""
    return _emoji()[1].get(to_hiragana(word), [])[:MAX_EMOJI]


@cache
def _symbols() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            names, symbols = line.split("\t")
            table |= dict.fromkeys(names.split(), symbols.split())
    return table


@cache
def _emoji() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    import emoji  # takes longer than loading a model does

    emoji.config.load_language("ja")
    names = {
        character: normalize(data["ja"].strip(":"))
        for character, data in emoji.EMOJI_DATA.items()
        if "ja" in data
        and data["status"] == emoji.STATUS["fully_qualified"]
        and "skin_tone" not in data["en"]
    }
    by_name, by_word = defaultdict(list), defaultdict(list)
    for character, name in sorted(names.items(), key=lambda item: len(item[1])):
        by_name[to_hiragana(name)].append(character)
        for word in _WORD.findall(name):
            by_word[to_hiragana(word)].append(character)
    return dict(by_name), dict(by_word)
