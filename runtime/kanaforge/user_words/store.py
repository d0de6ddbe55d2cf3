"""A converter's dictionary entries: its user's own, and those of general dictionaries."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile

from kanaforge.input.scanning import ReadingFinder
from kanaforge.user_words.dictionaries.entry import DictionaryEntry, Role
from kanaforge.user_words.locking import LOCK
from kanaforge.user_words.parts_of_speech import conjugate, endings_of, is_inflected, sudachi_pos

_SCANNED_READINGS = 64
_DERIVED = ("_finder", "_readings")


@dataclass
class WordList:
    """A reading's entries are replaced whole, so other threads can go on reading them."""

    by_reading: dict[str, tuple[DictionaryEntry, ...]] = field(default_factory=dict)
    """With every form of each verb and adjective, the preferred first."""
    readings: list[str] = field(default_factory=list)
    """Sorted."""
    size: int = 0

    def starting_with(self, prefix: str) -> Iterator[DictionaryEntry]:
        first = bisect_left(self.readings, prefix)
        nearby = self.readings[first : first + _SCANNED_READINGS]
        for reading in takewhile(lambda each: each.startswith(prefix), nearby):
            yield from self.by_reading[reading]


class UserWords:
    def __init__(self) -> None:
        self.personal, self.general = WordList(), WordList()
        self.version = 0
        """Changes with each edit. 0 until the first."""
        self.has_suppressed = False
        self._labels: dict[tuple[str, str], set[DictionaryEntry]] = {}
        """The verbs and adjectives as they were given, by that form and by the dictionary form."""
        self._finder = ReadingFinder()
        self._readings: set[str] = set()

    def __getstate__(self) -> dict[str, object]:
        with LOCK:
            return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    def __setstate__(self, state: dict[str, object]) -> None:
        UserWords.__init__(self)
        vars(self).update(state)
        if readings := [*self.personal.readings, *self.general.readings]:
            self._index(readings)

    def add_all(self, entries: Sequence[DictionaryEntry], is_personal: bool) -> None:
        """Each comes after the entries that its reading already has."""
        with LOCK:
            words = self.personal if is_personal else self.general
            added: dict[str, list[DictionaryEntry]] = {}
            for entry in entries:
                for form in self._forms(entry) if endings_of(entry[2]) else (entry,):
                    added.setdefault(form[0], []).append(form)
            known = words.by_reading
            new = [reading for reading in added if reading not in known]
            for reading, forms in added.items():
                known[reading] = (*known.get(reading, ()), *forms)
            words.readings = sorted(words.readings + new)
            self.has_suppressed |= any(entry[3] is Role.SUPPRESSED for entry in entries)
            words.size += len(entries)
            self._index(new)

    def put_first(self, entry: DictionaryEntry) -> None:
        """It replaces whatever was said of the same word."""
        with LOCK:
            self.remove(entry)
            self.has_suppressed |= entry.role is Role.SUPPRESSED
            known, forms = self.personal.by_reading, self._forms(entry)
            for form in reversed(forms):
                is_new = form.reading not in known
                known[form.reading] = (form, *known.get(form.reading, ()))
                if is_new:
                    insort(self.personal.readings, form.reading)
            self._index([form.reading for form in forms])

    def remove(self, entry: DictionaryEntry) -> None:
        """With all its forms, whichever part of speech it was added with."""
        with LOCK:
            word = entry[:2]
            labelled = [entry, *self._labels.pop(word, ())]
            forms = {form[:3] for each in labelled for form in conjugate(each)}
            for known in (self.personal.by_reading, self.general.by_reading):
                for reading in known.keys() & {word[0], *(form[0] for form in forms)}:
                    known[reading] = tuple(
                        old for old in known[reading] if old[:2] != word and old[:3] not in forms
                    )
            self.version += 1

    def find(self, text: str, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches that are some entry's reading."""
        return self._finder.find(text, start, end, self._readings)

    def entries(self, reading: str) -> tuple[DictionaryEntry, ...]:
        return self.personal.by_reading.get(reading, ()) + self.general.by_reading.get(reading, ())

    def suppressed(self, reading: str) -> set[str]:
        entries = self.entries(reading) if self.has_suppressed else ()
        return {each.surface for each in entries if each.role is Role.SUPPRESSED}

    def starting_with(self, prefix: str, limit: int) -> list[tuple[str, str]]:
        """Readings and surfaces to complete a prefix with, the user's own first."""
        entries = chain(self.personal.starting_with(prefix), self.general.starting_with(prefix))
        whole = (each for each in entries if not is_inflected(sudachi_pos(each.pos)))
        return list(islice(self._allowed(whole), limit))

    def personal_words(self) -> list[tuple[str, str]]:
        """Each reading and surface, apart from shortcuts: those are not how a text is read."""
        entries = chain.from_iterable(list(self.personal.by_reading.values()))
        return list(self._allowed(each for each in entries if each.role is not Role.SHORTCUT))

    def _allowed(self, entries: Iterator[DictionaryEntry]) -> Iterator[tuple[str, str]]:
        return (each[:2] for each in entries if each.surface not in self.suppressed(each.reading))

    def _forms(self, entry: DictionaryEntry) -> list[DictionaryEntry]:
        forms = conjugate(entry)
        for word in {entry[:2], forms[0][:2]} if len(forms) > 1 else ():
            self._labels.setdefault(word, set()).add(entry)
        return forms

    def _index(self, readings: list[str]) -> None:
        for reading in readings:
            self._finder.add(reading)
        self._readings.update(readings)
        self.version += 1
