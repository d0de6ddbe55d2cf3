"""Turns the history into cheaper words for the lattice.

A corrected word gains a little wherever its reading occurs, and more with each neighbour that is
the same again. A phrase that is repeated as a whole gains so much that it wins.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from kanaforge.decoder.query import Offer, OwnWord, Placed
from kanaforge.input.scanning import ReadingFinder
from kanaforge.user_words.learning.history import History, Phrase
from kanaforge.user_words.learning.phrases import HAS_HIRAGANA, MAX_PHRASE_CHARACTERS, opens_clause
from kanaforge.user_words.lexicon import Lexicon, cost_by_length, to_units
from kanaforge.user_words.locking import LOCK

# In nats, for one correction.
WORD_GAIN = 1.5
NEIGHBOUR_GAIN = 0.8
"""For each kana around the corrected words that is the same again."""
MAX_CORRECTIONS = 3.0
LOWEST_COST = 9.0
"""A rare word becomes as cheap as a new one of its length, but no cheaper than a common one."""
ALONE_GAIN = 4.0
"""For a whole phrase after other text than it was learnt after, which may still outweigh this."""
REPEAT_GAIN = 40.0

DISTRUST = 0.25
"""What is left of a correction once it has led to a wrong conversion."""

_CACHED_READINGS = 1 << 16
_COMMITS_BETWEEN_FADES = 256


class Repeat(NamedTuple):
    """A phrase that was committed for just this reading."""

    words: Sequence[OwnWord]
    segment_starts: Sequence[int]


class Preferences:
    def __init__(self, history: History, lexicon: Lexicon) -> None:
        self._history = history
        self._lexicon = lexicon
        self.reset()

    def reset(self) -> None:
        """Start over from the history, also to hold no text that it has erased."""
        with LOCK:
            self._finder = ReadingFinder()
            self._readings: set[str] = set()
            self._words: dict[str, list[OwnWord]] = {}
            self._seen_until = 0
            self._seen_version: tuple[int, int] | None = None

    def follow_others(self) -> None:
        """Take in what other converters have done to the history's file."""
        database = self._history.database
        if database.path or not self._seen_version:
            with LOCK:
                version = database.value("PRAGMA data_version"), database.connections_made
                if version != self._seen_version:
                    self._history.read_clock()
                    self._words = {}
                    self._find_new_readings()
                    self._seen_version = version

    def note_changes(self, readings: Collection[str]) -> None:
        """Take in what this converter has done."""
        with LOCK:
            self._find_new_readings()
            if self._history.now % _COMMITS_BETWEEN_FADES == 0:
                self._words = {}
            for reading in readings:
                self._words.pop(reading, None)

    def offers(self, text: str, start: int, end: int) -> list[Offer]:
        """The corrected words of each learnt phrase whose reading occurs in this stretch."""
        offers = []
        for first, last in self._finder.find(text, start, end, self._readings):
            words = self._words.get(reading := text[first:last])
            offers.append((first, self._corrected_words(reading) if words is None else words))
        return offers

    def repeat(self, reading: str, context: str) -> Repeat | None:
        """What to write for a reading that stands alone, if the history has a say."""
        phrases = self._history.phrases(reading) if len(reading) <= MAX_PHRASE_CHARACTERS else []
        if not phrases:
            return None
        surface = self._history.last_after(context, reading)
        latest = max(phrases, key=lambda phrase: phrase.alone)
        phrase = next((each for each in phrases if each.surface == surface), None)
        # Without a context to tell them apart, the later choice counts.
        if latest.alone and opens_clause(context) and (not phrase or latest.alone > phrase.used):
            phrase = latest
        if phrase:
            return self._repeat(phrase, REPEAT_GAIN)
        return self._repeat(latest, ALONE_GAIN) if latest.alone and latest.corrections else None

    def surfaces(self, reading: str) -> list[str]:
        """What a reading was corrected to, the latest first."""
        if reading not in self._readings:
            return []
        phrases = self._history.phrases(reading)
        return [self._history.write_out(each.surface) for each in phrases if each.corrections]

    def judge(
        self, text: str, committed: Collection[Placed], rejected: Collection[Placed]
    ) -> dict[tuple[str, str], float]:
        """The earlier corrections that a commit confirms (1) or goes against (`DISTRUST`)."""
        trust: dict[tuple[str, str], float] = {}
        for first, last in self._finder.find(text, 0, len(text), self._readings):
            for phrase in self._history.phrases(text[first:last]):
                words = [
                    (first + start, first + start + len(reading), surface)
                    for start, reading, surface in self._placed(phrase, only_corrected=True)
                ]
                if any(word in rejected for word in words):
                    trust[phrase[:2]] = DISTRUST * self._history.fading(phrase.used)
                elif words and all(word in committed for word in words):
                    trust.setdefault(phrase[:2], 1.0)
        return trust

    def _find_new_readings(self) -> None:
        for reading in self._history.corrected_readings(self._seen_until):
            self._finder.add(reading)
            self._readings.add(reading)
        self._seen_until = self._history.now

    def _corrected_words(self, reading: str) -> list[OwnWord]:
        with LOCK:  # or a commit might come between the look-up and its caching
            words, changes_with_time = [], False
            for phrase in self._history.phrases(reading):
                corrected = list(self._placed(phrase, only_corrected=True))
                neighbours = len(reading) - sum(len(word[1]) for word in corrected)
                count = min(phrase.corrections, MAX_CORRECTIONS) * self._history.fading(phrase.used)
                gain = count * (WORD_GAIN + NEIGHBOUR_GAIN * neighbours)
                for word in corrected if count else ():
                    words += self._cheaper(*word, min(gain, REPEAT_GAIN / 2), min(count, 1))
                changes_with_time |= self._history.write_out(phrase.surface) != phrase.surface
            if len(self._words) >= _CACHED_READINGS:
                self._words = {}
            if not changes_with_time:
                self._words[reading] = words
            return words

    def _repeat(self, phrase: Phrase, gain: float) -> Repeat:
        fading = self._history.fading(phrase.used)
        placed = list(self._placed(phrase, only_corrected=False))
        words = [each for word in placed for each in self._cheaper(*word, gain * fading, fading)]
        opens = zip(placed, phrase.split(), strict=True)
        return Repeat(words, [at for (at, _, _), word in opens if word.opens_segment or not at])

    def _placed(self, phrase: Phrase, only_corrected: bool) -> Iterator[tuple[int, str, str]]:
        """Each word's start in the phrase, its reading and its surface."""
        start = 0
        for word in phrase.split():
            if word.is_corrected or not only_corrected:
                yield start, word.reading, self._history.write_out(word.surface)
            start += len(word.reading)

    def _cheaper(
        self, start: int, reading: str, surface: str, gain: float, strength: float
    ) -> Iterator[OwnWord]:
        """With a `strength` of 1, a rare word first comes all the way down to a new word's cost."""
        if not HAS_HIRAGANA(reading) and surface == reading:  # it is kept as it is anyway
            return
        words = self._lexicon.spellings(reading).get(surface)
        words = words or [self._lexicon.new_word(reading, surface)]
        ceiling = to_units(max(cost_by_length(reading), LOWEST_COST))
        lowering = round(strength * max(words[0].cost - ceiling, 0)) + to_units(gain)
        for word in words:
            yield OwnWord(start, start + len(reading), *word[2:5], word.cost - lowering, *word[6:])
