"""Finds the counters that may follow a number, and offers them at a lower cost.

The n-grams cannot tell that ぽん fits いっ and not に, so this makes up for it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.text.counters import COUNTERS, CounterWord

GAINS = (0.0, 0.5, 3.0, 3.5)
"""In nats, by the length of the counter's reading, since a short one fits by chance."""

_BY_SOUND = {
    sound: [counter for counter in COUNTERS if sound in counter.sounds]
    for sound in {sound for counter in COUNTERS for sound in counter.sounds}
}
_HALF = CounterWord("半", "はん")
_HAVE_HALVES = ("じ", "じかん", "ねん", "かげつ")

SOUNDS = frozenset([*_BY_SOUND, *(sound + _HALF.reading for sound in _HAVE_HALVES)])
"""All that is looked for after a number."""
LONGEST_SOUND = max(map(len, SOUNDS))


class PlacedCounter(NamedTuple):
    counter: CounterWord
    start: int
    end: int


def counters_at(text: str, start: int, end: int, value: int | None) -> Iterator[PlacedCounter]:
    """Those that begin at `start` and can count `value`, which is None for a decimal."""
    for last in range(start + 1, min(start + LONGEST_SOUND, end) + 1):
        for counter in _BY_SOUND.get(text[start:last], ()):
            if counter.can_count(value, text[start:last]):
                yield PlacedCounter(counter, start, last)


class CounterEntries:
    def __init__(self, class_pos: list[str], homophones: Callable[[str], list[OwnWord]]) -> None:
        self._class_pos = class_pos
        self._homophones = homophones
        self._entries = cache(self._find_entries)

    def words(self, counters: Iterable[PlacedCounter], text: str, end: int) -> Iterator[OwnWord]:
        """With the 半 that follows a unit of time."""
        for placed in counters:
            last = placed.end
            if placed.counter.reading in _HAVE_HALVES and text.startswith(_HALF.reading, last, end):
                last += len(_HALF.reading)
                yield from self.cheaper(PlacedCounter(_HALF, placed.end, last), GAINS[-1])
            yield from self.cheaper(placed, GAINS[min(last - placed.start, len(GAINS) - 1)])

    def cheaper(self, placed: PlacedCounter, gain: float) -> Iterator[OwnWord]:
        for entry in self._entries(placed.counter):
            cost = entry.cost - round(gain * UNITS_PER_NAT)
            yield entry._replace(start=placed.start, end=placed.end, cost=cost)

    def _find_entries(self, counter: CounterWord) -> list[OwnWord]:
        """The lexicon's words for a counter, each at the cost of its likeliest sound."""
        found = [
            word
            for sound in counter.sounds
            for word in self._homophones(sound)
            if word.surface == counter.surface
            and "固有名詞" not in self._class_pos[word.word_class]
        ]
        found.sort(key=lambda word: -word.cost)
        return list({(word.word_id, word.word_class): word for word in found}.values())
