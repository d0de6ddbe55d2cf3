"""Words that are kept as they are typed: digits, Latin words, spaces and katakana."""

import re

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT, Index
from kanaforge.input.layout import KATAKANA_RUN
from kanaforge.text.word_classes import NUMERAL_POS, vocabulary_word
from kanaforge_schemas.words import UNKNOWN_ID

DIGITS = "[0-9](?:[,.]?[0-9]){0,99}"
_TYPED = re.compile(rf"{DIGITS}|[A-Za-z]{{1,99}}|[ \t]{{1,99}}")

TYPED_KATAKANA_COST = 16.0
"""Above that of the common words, which are recognised as they are written."""


class TypedWords:
    def __init__(self, index: Index) -> None:
        self._class_words: dict[str, list[int]] = index.settings["class_words"]
        self._katakana_class: int = index.settings["katakana"][0]

    def words(self, text: str, lookup: str, start: int, end: int) -> list[OwnWord]:
        words = [
            self.class_word(*run.span(), text[run.start() : run.end()], run[0], 0)
            for run in _TYPED.finditer(lookup, start, end)
        ]
        cost = round(TYPED_KATAKANA_COST * UNITS_PER_NAT)
        for run in KATAKANA_RUN.finditer(text, start, end):
            words.append(OwnWord(*run.span(), run[0], UNKNOWN_ID, self._katakana_class, cost))
        return words

    def class_word(self, start: int, end: int, surface: str, like: str, cost: float) -> OwnWord:
        """A word of the class that `like` is counted in, such as `<num>`, and `cost` dearer."""
        word_id, word_class, word_cost = self._class_words[vocabulary_word(like, NUMERAL_POS)[0]]
        cost_units = word_cost + round(cost * UNITS_PER_NAT)
        return OwnWord(start, end, surface, word_id, word_class, cost_units)
