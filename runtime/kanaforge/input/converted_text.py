"""Keeps text that is converted already, as when it is pasted back.

Beside kanji, hiragana may be a writer's choice, or may still be waiting to be converted. So the
words as they are written join the lattice, at a discount for the hiragana that they keep. All
gains here are in nats.
"""

import re
from collections.abc import Callable
from functools import cached_property

from kanaforge.decoder.query import OwnWord, Query
from kanaforge.decoder.spellings import Spellings
from kanaforge.index.format import UNITS_PER_NAT, Index
from kanaforge.input.layout import Layout
from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA
from kanaforge_schemas.words import UNKNOWN_ID

OKURIGANA_GAIN = 4.0
"""For a word such as 暖まる, and again for each hiragana, which belongs to its kanji."""
GAINS = (0.0, 2.2, 3.0, 4.0, 4.5)
"""For each kana, by the runs of kanji in its sentence: each is a sign that it is finished."""
OPEN_END_GAIN = 0.5
"""Kana at the very end, with no punctuation after it, is where new typing goes."""

_CONTENT_POS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
_KANJI_RUN = re.compile(f"[{KANJI}]+")
_HIRAGANA_RUN = re.compile(f"[{HIRAGANA}][{HIRAGANA}ー]*")
_OKURIGANA = re.compile(f"[{KANJI}{KATAKANA}][{HIRAGANA}]")
_GLOSS = re.compile(rf"[{KANJI}]\(([{HIRAGANA}ー]+)\)")
_SENTENCE = re.compile(r"[^。!?\n]+[。!?\n]*")
_LOWEST_COST = -0x7000


class ConvertedText:
    def __init__(self, index: Index, list_words: Callable[[Query], list[OwnWord]]) -> None:
        self._index = index
        self._list_words = list_words
        self._is_content = [pos.startswith(_CONTENT_POS) for pos in index.settings["class_pos"]]

    def words(self, layout: Layout, start: int, end: int) -> list[OwnWord]:
        """The words of a stretch that keep some of its hiragana."""
        text, lookup = layout.text[start:end], layout.lookup[start:end]
        has_kanji = _KANJI_RUN.search(lookup)
        if not _HIRAGANA_RUN.search(lookup) or not (has_kanji or _OKURIGANA.search(lookup)):
            return []
        found = self._list_words(Query(text, lookup, (), b"\1" * len(text)))
        if has_kanji:
            found += self._rare_words(text, lookup, found)
            found += self._glosses(lookup)
        gains = _gains_of_characters(lookup)
        words = []
        for first, last, surface, word_id, word_class, cost, vector, *_ in found:
            gain = sum(gains[first:last])
            if _OKURIGANA.search(lookup, first, last):
                if _KANJI_RUN.search(lookup, first, last):
                    kana = sum(map(len, _HIRAGANA_RUN.findall(lookup, first, last)))
                    gain += OKURIGANA_GAIN * (1 + kana)
            elif not gain:
                continue
            elif self._is_content[word_class]:  # these have homophones, however short they are
                gain += gains[first]
            cost = max(cost - round(gain * UNITS_PER_NAT), _LOWEST_COST)
            words.append(
                OwnWord(start + first, start + last, surface, word_id, word_class, cost, vector)
            )
        return words

    def _rare_words(self, text: str, lookup: str, common: list[OwnWord]) -> list[OwnWord]:
        """The trie has only the commonest words as they are written. This finds the others."""
        known = {(word.start, word.end) for word in common if word.word_id >= 0}
        return [
            OwnWord(start, end, text[start:end], word_id, word_class, cost)
            for start, end, _, word_id, word_class, cost in self.spellings.words(lookup)
            if (start, end) not in known and _OKURIGANA.search(lookup, start, end)
        ]

    def _glosses(self, lookup: str) -> list[OwnWord]:
        """The とうげ of 峠(とうげ) is there to be read, so keeping it costs nothing."""
        noun = self._index.settings["unknown_character"][0]
        return [
            OwnWord(*gloss.span(1), gloss[1], UNKNOWN_ID, noun, 0)
            for gloss in _GLOSS.finditer(lookup)
        ]

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self._index)


def _gains_of_characters(text: str) -> list[float]:
    gains = [0.0] * len(text)
    for sentence in _SENTENCE.finditer(text):
        usual = GAINS[min(len(_KANJI_RUN.findall(sentence[0])), len(GAINS) - 1)]
        for run in _HIRAGANA_RUN.finditer(text, *sentence.span()):
            gain = min(usual, OPEN_END_GAIN) if run.end() == len(text) else usual
            gains[run.start() : run.end()] = [gain] * len(run[0])
    return gains
