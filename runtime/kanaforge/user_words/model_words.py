"""The model's words as user words and learnt words need them, and words that it lacks."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.text.word_classes import NOUN_POS
from kanaforge_schemas.words import OTHER_CLASS, UNKNOWN_ID

UNLIKELY_COST = 20.0
"""In nats: that of a word that no corpus has."""
MORA_GAIN = 2.0
SHORT_WORD_COST = 17.0

_SMALL_KANA = frozenset("ぁぃぅぇぉゃゅょゎ")
_SCORED_CHARACTERS = 2
_CACHED_READINGS = 1 << 13


def to_units(nats: float) -> int:
    return round(nats * UNITS_PER_NAT)


def cost_by_length(reading: str) -> float:
    """For a word that the user wants. The longer its reading, the less it occurs by chance."""
    return SHORT_WORD_COST - MORA_GAIN * sum(kana not in _SMALL_KANA for kana in reading)


class ModelWords:
    def __init__(self, class_pos: list[str], list_words: Callable[[str], list[OwnWord]]) -> None:
        """`list_words` gives the words that cover the whole of a reading."""
        self.class_pos = class_pos
        self._list_words = list_words
        self.homophones = lru_cache(_CACHED_READINGS)(self._homophones)
        self.spellings = lru_cache(_CACHED_READINGS)(self._spellings)
        self._class_of = lru_cache(256)(self._find_class)

    def is_usual(self, reading: str, surface: str) -> bool:
        """Whether no other word of this reading is commoner."""
        return any(word.surface == surface for word in self.homophones(reading)[:1])

    def new_word(
        self, reading: str, surface: str, pos: str = NOUN_POS, cost: float = UNLIKELY_COST
    ) -> OwnWord:
        """Reranking sees only its beginning, or a long address could never win."""
        word_class, scored_as = self._class_of(pos), surface[:_SCORED_CHARACTERS]
        return OwnWord(
            0, len(reading), surface, UNKNOWN_ID, word_class, to_units(cost), 0, scored_as
        )

    def _homophones(self, reading: str) -> Sequence[OwnWord]:
        """The cheapest first."""
        return sorted(self._list_words(reading), key=lambda word: word.cost)

    def _spellings(self, reading: str) -> Mapping[str, Sequence[OwnWord]]:
        """The homophones by surface: one for each part of speech."""
        by_surface: dict[str, list[OwnWord]] = {}
        for word in self.homophones(reading):
            by_surface.setdefault(word.surface, []).append(word)
        return by_surface

    def _find_class(self, pos: str) -> int:
        """Its own class, or that of another verb in the same form, or a noun's."""
        classes = self.class_pos
        kind, form = pos.partition(",")[0], pos.rpartition(",")[2]
        alike = [each for each in classes if each.startswith(kind) and each.endswith(form)]
        wanted = next((each for each in (pos, *alike, NOUN_POS) if each in classes), None)
        return OTHER_CLASS if wanted is None else classes.index(wanted)
