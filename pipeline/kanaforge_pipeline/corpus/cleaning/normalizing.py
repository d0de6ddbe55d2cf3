"""Brings a whole document into the runtime's normal form, without control characters."""

import re
import unicodedata
from functools import lru_cache

from kanaforge.text.normalize import normalize
from kanaforge_pipeline.corpus.cleaning.document import HOLE

_COMMON = [(character, normalize(character)) for character in "（）！？\u3000"]
_LONGEST_RUN = 40
_RARE = "[^ぁ-ゖ一-\u9fff、-〕ァ-ヾ -~\n]"
_UNUSUAL = re.compile(f"{_RARE}{_RARE}{{0,{_LONGEST_RUN - 1}}}")
_SOME_LINES = re.compile(r"(?s:.{1,2000})[^\n]*")
_SPACES = re.compile("   *")  # Quicker than ` {2,}`, as the regex engine looks for a literal start.


def normalize_document(text: str) -> str:
    """`normalize`, with line breaks as \\n, single spaces, and nothing invisible.

    NFKC is slow on text that it must change and quick on text that it need not. So the few
    unusual characters are converted first, and the rest goes a few lines at a time.
    """
    for character, normal in _COMMON:
        text = text.replace(character, normal)
    text = _UNUSUAL.sub(lambda run: _normalize_run(run[0]), text)
    return _SPACES.sub(" ", "".join(map(normalize, _SOME_LINES.findall(text))))


@lru_cache(maxsize=1 << 14)
def _normalize_run(run: str) -> str:
    if len(run) == _LONGEST_RUN and all(map(unicodedata.combining, run)):
        return ""  # NFKC takes quadratic time to sort a pile of accents.
    return normalize("".join(map(_visible, run)))


def _visible(character: str) -> str:
    if character in "\r\v\f\x85\u2028\u2029":
        return "\n"
    if character == "\t":
        return " "
    category = unicodedata.category(character)
    # A lone surrogate, a private-use code or U+FFFD stands for a character that was lost.
    if category in ("Cs", "Co") or character == "\ufffd":
        return HOLE
    is_variation_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return "" if category in ("Cc", "Cf") or is_variation_selector else character
