"""A converter's user words: where they occur in a text, and what they cost in its lattice."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.scanning import ReadingFinder
from kanaforge.text.word_classes import NOUN_POS
from kanaforge.user_words.dictionaries.entry import DictionaryEntry, Role
from kanaforge.user_words.parts_of_speech import conjugate, endings_of, sudachi_pos
from kanaforge_schemas.words import OTHER_CLASS, UNKNOWN_ID

# The longer a reading, the less likely it is to occur by chance. In nats.
BASE_COST = 17.0
MORA_GAIN = 2.0
LOWEST_COST = 3.0
RANK_COST = 1.0
MAX_OFFERED = 8
"""A reading's later entries are only candidates of its segments."""

_SMALL_KANA = frozenset("ぁぃぅぇぉゃゅょゎ")
_CACHED_READINGS = 1 << 16


class Offer(NamedTuple):
    """What the user says about one reading."""

    words: Sequence[tuple[str, int, int, int, int]]
    """The fields of an `OwnWord` after its span, the preferred first."""
    pos: Sequence[str]
    """Of each word, as the user gave it."""
    suppressed: Sequence[str]


Match = tuple[int, int, Offer]


class UserWords:
    """Changes are atomic for each reading, so other threads can go on converting."""

    def __init__(self, class_pos: list[str], homophones: Callable[[str], list[OwnWord]]) -> None:
        self.is_used = False
        self._class_pos = class_pos
        self._homophones = homophones
        self._entries: dict[str, list[DictionaryEntry]] = {}
        self._finder = ReadingFinder()
        self._class_of = lru_cache(maxsize=256)(self._find_class)
        self._forget_offers()

    def entries(self) -> list[DictionaryEntry]:
        return [entry for entries in list(self._entries.values()) for entry in entries]

    def add_all(self, entries: Iterable[DictionaryEntry]) -> None:
        """Each comes after the entries that its reading already has."""
        by_reading, learn = self._entries, self._finder.add
        for entry in entries:
            for form in conjugate(entry) if endings_of(entry[2]) else (entry,):
                learn(form[0])
                by_reading.setdefault(form[0], []).append(form)
        self._forget_offers()

    def put_first(self, entry: DictionaryEntry) -> None:
        """It replaces whatever was said of the same word."""
        self.remove(entry)
        for form in reversed(conjugate(entry)):
            self._finder.add(form.reading)
            self._entries.setdefault(form.reading, []).insert(0, form)
        self._forget_offers()

    def remove(self, entry: DictionaryEntry) -> None:
        for form in conjugate(entry):
            entries = self._entries.get(form.reading, [])
            for old in [each for each in entries if each.surface == form.surface]:
                entries.remove(old)
        self._forget_offers()

    def find(self, text: str, start: int, end: int) -> list[Match]:
        return [
            (first, last, self._offer(text[first:last]))
            for first, last in self._finder.find(text, start, end, self._entries)
        ]

    def surfaces(self, reading: str) -> list[str]:
        suppressed = self.suppressed(reading)
        entries = self._entries.get(reading, ())
        return [entry.surface for entry in entries if entry.surface not in suppressed]

    def suppressed(self, reading: str) -> set[str]:
        return {
            entry.surface
            for entry in self._entries.get(reading, ())
            if entry.role is Role.SUPPRESSED
        }

    def _forget_offers(self) -> None:
        # A new cache, not a cleared one, in which another thread might still put an old answer.
        self._offer = lru_cache(maxsize=_CACHED_READINGS)(self._make_offer)
        self.is_used = bool(self._entries)

    def _make_offer(self, reading: str) -> Offer:
        suppressed = self.suppressed(reading)
        entries = [entry for entry in self._entries[reading] if entry.surface not in suppressed]
        morae = sum(kana not in _SMALL_KANA for kana in reading)
        cost = max(BASE_COST - MORA_GAIN * morae, LOWEST_COST)
        seen = [word for word in self._homophones(reading) if word.word_id != UNKNOWN_ID]
        ranks: dict[str, int] = {}
        words, all_pos = [], []
        for entry in entries[:MAX_OFFERED]:
            pos = sudachi_pos(entry.pos)
            rank = ranks.setdefault(entry.surface, len(ranks))
            units = round((cost + RANK_COST * rank) * UNITS_PER_NAT)
            # A word that the corpus has keeps its n-grams, and so its class.
            same = [word for word in seen if word.surface == entry.surface]
            if known := [w for w in same if self._class_pos[w.word_class] == pos] or same:
                word = known[0]
                words.append((word.surface, word.word_id, word.word_class, units, word.vector))
            else:
                words.append((entry.surface, UNKNOWN_ID, self._class_of(pos), units, 0))
            all_pos.append(pos)
        return Offer(words, all_pos, sorted(suppressed))

    def _find_class(self, pos: str) -> int:
        """Its own class, or that of another verb in the same form, or a noun's."""
        classes = self._class_pos
        kind, form = pos.partition(",")[0], pos.rpartition(",")[2]
        alike = [each for each in classes if each.startswith(kind) and each.endswith(form)]
        wanted = next((each for each in (pos, *alike, NOUN_POS) if each in classes), None)
        return OTHER_CLASS if wanted is None else classes.index(wanted)
