"""One word of a dictionary, whatever file it came from."""

import re
from enum import Enum, auto
from typing import NamedTuple

from kanaforge.text.kana import KANJI, READING, to_hiragana
from kanaforge.text.normalize import normalize

MAX_WORD_CHARACTERS = 300
"""For a reading and for a surface. Mozc's user dictionary has no longer ones."""

PLAIN_READING = re.compile(f"[{READING}]+")
_KANJI = re.compile(f"[{KANJI}]")


class Role(Enum):
    """Where an entry may appear."""

    WORD = auto()
    SHORTCUT = auto()
    """Chosen only where its reading stands alone."""
    CANDIDATE = auto()
    """Never chosen, but listed."""
    SUGGESTION = auto()
    """Only completes a reading."""
    SUPPRESSED = auto()
    """Nowhere, even if the model has the word."""


_ROLES = {
    **dict.fromkeys(("短縮よみ", "短縮読み", "顔文字", "顔"), Role.SHORTCUT),
    "候補のみ": Role.CANDIDATE,
    "サジェストのみ": Role.SUGGESTION,
    "抑制単語": Role.SUPPRESSED,
}


class DictionaryEntry(NamedTuple):
    reading: str
    """In hiragana and in the normal form."""
    surface: str
    pos: str = ""
    """The part of speech as the file labels it (名詞, 人名, 動詞カ行五段), or empty."""
    role: Role = Role.WORD


def role_of(label: str) -> Role:
    """Input methods give the role in place of a part of speech."""
    return _ROLES.get(normalize(label), Role.WORD)


def normal_reading(text: str) -> str:
    """A reading as a file gives it (katakana, half-width, う゛), in the form that entries have."""
    if PLAIN_READING.fullmatch(text):
        return text
    if not text:
        raise ValueError("the reading is empty")
    if _KANJI.search(text):
        raise ValueError(f"the reading {text[:40]!r} has kanji: are reading and word swapped?")
    # NFKC would put a space before a spacing voicing mark, and leave it apart from its kana.
    return to_hiragana(normalize(text.replace("゛", "\u3099").replace("゜", "\u309a")))
