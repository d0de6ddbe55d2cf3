"""Turns the history into cheaper words for the lattice.

A corrected word gains much for the next few commits, and a little from then on: more with each
correction, and where its neighbours are the same again. A phrase that is repeated as a whole wins.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from kanaforge.decoder.query import Offer, OwnWord, Placed
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.scanning import ReadingFinder
from kanaforge.user_words.learning.history import CommitHistory, Phrase
from kanaforge.user_words.learning.phrases import (
    HAS_HIRAGANA,
    MAX_PHRASE_CHARACTERS,
    CommittedWord,
    opens_clause,
)
from kanaforge.user_words.locking import LOCK
from kanaforge.user_words.model_words import MORA_GAIN, ModelWords, cost_by_length, to_units
from kanaforge_schemas.words import UNKNOWN_ID

# Gains and costs are in nats. Larger lasting gains spoil other kinds of text: see the benchmark.
FRESH_GAIN, FRESH_SPELLING_GAIN = 2.5, 6.5
FRESH_HALF_LIFE = 10
"""In commits."""
TELLING_READING = 3
"""In kana. A shorter reading often occurs by chance, inside other words, so it gains less."""
USUAL_SHARE = 0.2
"""Of the gain, for a reading's commonest word: its correction was about the boundaries."""
WORD_GAIN = 0.05
"""For each correction."""
NEIGHBOUR_GAIN = 0.9
"""For each correction, and each kana around the corrected words that is the same again."""
MAX_NEIGHBOURS = 4
HABIT_CORRECTIONS, HABIT_GAIN = 5, 2.5
"""Past so many corrections, and such odds, it is a habit: each further one gains this much."""
MAX_CORRECTIONS = 10
MAJORITY_GAIN, MAX_ODDS = 0.1, 20
"""For each nat of the odds that the user writes a reading this way."""
MINORITY_POWER = 4
"""Odds below 1 scale the corrections down by this power."""
FRESH_COST, LASTING_COST = 9.0, 14.0
"""What a rare word comes down to at first, and for good, unless it is short."""
ALONE_GAIN = 7.0
"""For a whole phrase after other text than it was learnt after, which may still outweigh this."""
REPEAT_GAIN = 40.0
CHOICE_COMMITS = 30
"""For so long, a short part of a sentence that was corrected also wins alone. After that, a whole
answer gives way once its reading has been written another way more often."""

DISTRUST = 0.25
"""What is left of a correction once it has led to a wrong conversion."""

_CACHED_READINGS = 1 << 14
_COMMITS_BETWEEN_FADES = 256
_NO_GAIN = to_units(0.05)
_NO_LONGER_FRESH = 0.005


class Repeat(NamedTuple):
    """A phrase that was committed for just this reading."""

    words: Sequence[OwnWord]
    segment_starts: Sequence[int]


class Preferences:
    def __init__(self, history: CommitHistory, model_words: ModelWords) -> None:
        self._history = history
        self._model_words = model_words
        self.version = 0
        """Changes whenever the history may have."""
        self.reset()

    def reset(self) -> None:
        """Start over from the history, also to hold no text that it has erased."""
        with LOCK:
            self._finder = ReadingFinder()
            self._readings: set[str] = set()
            self._clear_caches()
            self._fresh_readings: set[str] = set()
            self._seen_until = 0
            self._seen_version: tuple[int, int] | None = None
            self.version += 1

    def follow_others(self) -> None:
        """Take in what other converters have done to the history's file."""
        database = self._history.database
        if database.path or not self._seen_version:
            with LOCK:
                version = database.value("PRAGMA data_version"), database.connections_made
                if version != self._seen_version:
                    self._history.refresh()
                    self._clear_caches()
                    self._find_new_readings()
                    self._seen_version = version
                    self.version += 1

    def note_changes(self, readings: Collection[str]) -> None:
        """Take in what this converter has done."""
        with LOCK:
            self._find_new_readings()
            if self._history.now % _COMMITS_BETWEEN_FADES == 0:
                self._clear_caches()
            for reading in (*readings, *self._fresh_readings):
                self._words.pop(reading, None)
                self._rows.pop(reading, None)
            self._fresh_readings.clear()
            self.version += 1

    def offers(self, text: str, start: int, end: int) -> list[Offer]:
        """The corrected words of each learnt phrase whose reading occurs in this stretch."""
        offers: list[Offer] = []
        for first, last in self._finder.find(text, start, end, self._readings):
            words = self._words.get(reading := text[first:last])
            words = self._corrected_words(reading) if words is None else words
            if reading == text and reading not in self._fresh_readings:
                # What sentences once needed says little about a word alone, unless it is new.
                words = [word for word in words if word.word_id == UNKNOWN_ID]
            offers.append((first, words))
        return offers

    def repeat(self, reading: str, context: str) -> Repeat | None:
        """What to write for a reading that stands alone, if the history has a say."""
        phrases = self._phrases(reading) if len(reading) <= MAX_PHRASE_CHARACTERS else []
        if not phrases:
            return None
        since = max(self._history.now - CHOICE_COMMITS, 0)

        def answered(phrase: Phrase) -> int:
            if (time := max(phrase.alone, phrase.chosen)) > since:
                return time
            later = (each for each in phrases if each.used > phrase.used)
            return 0 if any(each.uses > phrase.uses for each in later) else phrase.alone

        latest = max(phrases, key=answered)
        if opens_clause(context):
            return self._repeat(latest, REPEAT_GAIN) if answered(latest) else None
        surface = self._history.last_after(context, reading)
        if phrase := next((each for each in phrases if each.surface == surface), None):
            return self._repeat(phrase, REPEAT_GAIN)
        if answered(latest) and latest.corrections:  # the more words, the less the context matters
            return self._repeat(latest, min(ALONE_GAIN * len(latest.split()), REPEAT_GAIN))
        return None

    def surfaces(self, reading: str) -> list[str]:
        """What a reading was corrected to, the latest first."""
        if reading not in self._readings:
            return []
        phrases = self._phrases(reading)
        return [self._history.write_out(each.surface) for each in phrases if each.corrections]

    def judge(
        self, text: str, committed: Collection[Placed], rejected: Collection[Placed]
    ) -> dict[tuple[str, str], float]:
        """The earlier corrections that a commit confirms (1) or goes against (`DISTRUST`)."""
        trust: dict[tuple[str, str], float] = {}
        for first, last in self._finder.find(text, 0, len(text), self._readings):
            for phrase in self._phrases(text[first:last]):
                words = [
                    (first + start, first + start + len(reading), surface)
                    for start, reading, surface in self._placed(phrase.split(), only_corrected=True)
                ]
                if any(word in rejected for word in words):
                    trust[phrase[:2]] = DISTRUST * self._history.fading(phrase.used)
                elif words and all(word in committed for word in words):
                    trust.setdefault(phrase[:2], 1.0)
        return trust

    def _clear_caches(self) -> None:
        self._rows: dict[str, list[Phrase]] = {}
        self._words: dict[str, list[OwnWord]] = {}

    def _phrases(self, reading: str) -> list[Phrase]:
        if (rows := self._rows.get(reading)) is None:
            with LOCK:
                if len(self._rows) >= _CACHED_READINGS:
                    self._clear_caches()
                rows = self._rows[reading] = self._history.phrases(reading)
        return rows

    def _find_new_readings(self) -> None:
        for reading in self._history.corrected_readings(self._seen_until):
            self._finder.add(reading)
            self._readings.add(reading)
        self._seen_until = self._history.now

    def _corrected_words(self, reading: str) -> list[OwnWord]:
        with LOCK:  # or a commit might come between the look-up and its caching
            words: list[OwnWord] = []
            changes_with_time = False
            phrases = self._phrases(reading)
            uses = [each.uses * self._history.fading(each.used) for each in phrases]
            for phrase, own in zip(phrases, uses, strict=True):
                if phrase.corrections:
                    words += self._gaining_words(phrase, (own + 1) / (sum(uses) - own + 1))
                changes_with_time |= self._history.write_out(phrase.surface) != phrase.surface
            if not changes_with_time:
                self._words[reading] = words
            return words

    def _gaining_words(self, phrase: Phrase, odds: float) -> Iterator[OwnWord]:
        """`odds` are those that the user writes the reading this way, and not another."""
        words, fading = phrase.split(), self._history.fading(phrase.used)
        count = min(phrase.corrections, MAX_CORRECTIONS) * fading
        count *= min(odds, 1) ** MINORITY_POWER
        age = self._history.now - phrase.used
        freshness = min(count, 1) ** 2 * 0.5 ** (age / FRESH_HALF_LIFE)
        if freshness > _NO_LONGER_FRESH:
            self._fresh_readings.add(phrase.reading)
        corrected = list(self._placed(words, only_corrected=True))
        neighbours = len(phrase.reading) - sum(len(word[1]) for word in corrected)
        is_respelt = any(word.is_respelt for word in words)
        gain = (
            (FRESH_SPELLING_GAIN if is_respelt else FRESH_GAIN) * freshness
            + (WORD_GAIN + NEIGHBOUR_GAIN * min(neighbours, MAX_NEIGHBOURS)) * count
            + HABIT_GAIN * max(min(count, odds) - HABIT_CORRECTIONS, 0)
            + MAJORITY_GAIN * math.log(min(max(odds, 1), MAX_ODDS)) * fading
        )
        for word in corrected:
            share = 1 / len(corrected)
            if not neighbours and not is_respelt:
                share *= min(len(phrase.reading) / TELLING_READING, 1)
                share *= USUAL_SHARE if self._model_words.is_usual(*word[1:]) else 1
            yield from self._cheaper(*word, gain * share, freshness, min(count, 1))

    def _repeat(self, phrase: Phrase, gain: float) -> Repeat:
        committed, fading = phrase.split(), self._history.fading(phrase.used)
        placed = list(self._placed(committed, only_corrected=False))
        words = [each for word in placed for each in self._cheaper(*word, gain * fading, fading, 0)]
        opens = zip(placed, committed, strict=True)
        return Repeat(words, [at for (at, _, _), word in opens if word.opens_segment or not at])

    def _placed(
        self, words: Sequence[CommittedWord], only_corrected: bool
    ) -> Iterator[tuple[int, str, str]]:
        """Each word's start in the phrase, its reading and its surface."""
        start = 0
        for word in words:
            if word.correction or not only_corrected:
                yield start, word.reading, self._history.write_out(word.surface)
            start += len(word.reading)

    def _cheaper(
        self, start: int, reading: str, surface: str, gain: float, fresh: float, lasting: float
    ) -> Iterator[OwnWord]:
        """`fresh` and `lasting` say how far, up to 1, a rare word comes down to those costs."""
        if not HAS_HIRAGANA(reading) and surface == reading:  # it is kept as it is anyway
            return
        words = self._model_words.spellings(reading).get(surface)
        words = words or [self._model_words.new_word(reading, surface)]
        cost, by_length = words[0].cost / UNITS_PER_NAT, cost_by_length(reading)
        drop = max(
            fresh * (cost - max(by_length, FRESH_COST)),
            lasting * (cost - max(by_length + MORA_GAIN, LASTING_COST)),
        )
        lowering = to_units(gain + max(drop, 0))
        for word in words if lowering > _NO_GAIN else ():
            fields = start, start + len(reading), *word[2:5], word.cost - lowering, *word[6:]
            yield tuple.__new__(OwnWord, fields)
