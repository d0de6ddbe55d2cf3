"""The phrases that a user has committed: how they are kept, looked up, faded and erased.

Time is counted in commits, so nothing fades while the user is away.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import batched
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kanaforge.extras.extras import PATTERN_MARK, Extras
from kanaforge.user_words.learning.phrases import CommittedWord, Lesson, context_key
from kanaforge.user_words.locking import LOCK

if TYPE_CHECKING:
    from kanaforge.user_words.learning.database import Database

HALF_LIFE = 20_000
"""In commits."""
MAX_BYTES = 64 << 20

_DROPPED_SHARE = 16
"""A full history drops one part in so many of its time, the oldest."""
_SCANNED_ROWS = 32
_REMEMBERED_PREFIXES = 1024
_FLAGS = 2, 4, 8
"""For the last fields of `CommittedWord`. The bit 1 is always set, which keeps NUL out."""
_FLAG_VALUES = [tuple(bool(flags & bit) for bit in _FLAGS) for flags in range(2 * _FLAGS[-1])]
_LAST_CHARACTER = "\U0010ffff"


class Phrase(NamedTuple):
    reading: str
    surface: str
    words: str
    """Three characters for each: the lengths of its reading and its surface, and its flags."""
    uses: float
    """Like `corrections`, faded up to the time `used`."""
    corrections: float
    completes: bool
    alone: int
    """When it was last a full answer to its reading, or 0."""
    chosen: int
    """When it was last a short, corrected part of a longer commit, or 0."""
    used: int

    def split(self) -> list[CommittedWord]:
        words, read, written = [], 0, 0
        for reading_length, surface_length, flags in batched(map(ord, self.words), 3, strict=True):
            reading = self.reading[read : (read := read + reading_length)]
            surface = self.surface[written : (written := written + surface_length)]
            words.append(tuple.__new__(CommittedWord, (reading, surface, *_FLAG_VALUES[flags])))
        return words


class Sequel(NamedTuple):
    """A phrase after some text."""

    context: str
    reading: str
    surface: str
    uses: float
    used: int


class Receipt(NamedTuple):
    """What it takes to undo one commit: the rows that it changed, as they were before."""

    time: int
    phrases: Mapping[tuple[str, ...], Phrase | None]
    sequels: Mapping[tuple[str, ...], Sequel | None]


Completion = tuple[str, str, float]
"""A reading, a surface, and how often it was used, faded."""

_Usage = tuple[str, str, float, int]
"""A reading, a surface, its uses, and the time of the last."""

_KEYS = {"phrases": "reading = ? AND surface = ?"}
_KEYS["sequels"] = f"context = ? AND {_KEYS['phrases']}"


class CommitHistory:
    def __init__(self, path: Path | None, extras: Extras) -> None:
        self.is_used = path is not None
        self.now = 0
        self.extras = extras
        self.dates_written = 0
        """Work during which this grows depends on the time of day, and must not be remembered."""
        self._path = path
        self._by_prefix: dict[str, list[Phrase]] = {}
        """All the phrases with some beginning, where they are few. Later keys filter them."""
        self._samples: dict[str, list[_Usage]] = {}
        """For a beginning that very many phrases have: the first of them, and the recent ones."""

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_by_prefix": {}, "_samples": {}}

    @cached_property
    def database(self) -> Database:
        # Imported here, as a converter that learns nothing need not wait for SQLite.
        from kanaforge.user_words.learning.database import Database

        return Database(self._path)

    def write_out(self, surface: str) -> str:
        """A date is stored as its form, and written for the day on which it is used."""
        if PATTERN_MARK not in surface:
            return surface
        self.dates_written += 1
        return self.extras.from_pattern(surface)

    def fading(self, used: int) -> float:
        return float(0.5 ** (max(self.now - used, 0) / HALF_LIFE))

    def refresh(self) -> None:
        """Call it when another connection has written."""
        self._drop_remembered()
        self.now = self.database.value("SELECT now FROM clock")

    def phrases(self, reading: str) -> list[Phrase]:
        """The latest first."""
        if (known := self._remembered(reading)) is not None:
            exact = [each for each in known if each.reading == reading]
            return sorted(exact, key=attrgetter("used"), reverse=True)
        rows = self.database.run(
            "SELECT * FROM phrases WHERE reading = ? ORDER BY used DESC LIMIT ?",
            (reading, _SCANNED_ROWS),
        )
        return list(map(Phrase._make, rows))

    def uses(self, reading: str, surface: str) -> float:
        phrase = self._phrase((reading, surface)) if self.is_used else None
        return phrase.uses * self.fading(phrase.used) if phrase else 0.0

    def last_after(self, context: str, reading: str) -> str | None:
        """The surface that was last committed for a reading after this very text."""
        rows = self.database.run(
            "SELECT surface, max(used) FROM sequels WHERE context = ? AND reading = ?",
            (context_key(context), reading),
        )
        return rows[0][0] if rows else None

    def corrected_readings(self, since: int) -> list[str]:
        statement = "SELECT reading FROM phrases WHERE corrections > 0 AND used > ?"
        return [row[0] for row in self.database.run(statement, (since,))]

    def starting_with(self, prefix: str, limit: int) -> list[Completion]:
        """The most used first. Where very many phrases start so, only recent ones are sure."""
        if not self.is_used or not prefix:
            return []
        with LOCK:  # or a commit might come between the look-up and its caching
            rows = self._samples.get(prefix) or self._usages(prefix)
        return self._strongest(rows, limit)

    def following(self, context: str, limit: int) -> list[Completion]:
        """What was committed after text that ended alike, the most used first."""
        if not self.is_used:
            return []
        rows = self.database.run(
            "SELECT reading, surface, uses, used FROM sequels "
            "WHERE context = ? ORDER BY used DESC LIMIT ?",
            (context_key(context), _SCANNED_ROWS),
        )
        return self._strongest(rows, limit)

    def add(self, lessons: Iterable[Lesson], trust: Mapping[tuple[str, str], float]) -> Receipt:
        """Record one commit. `trust` scales the corrections of earlier phrases that it tested."""
        phrases: dict[tuple[str, ...], Phrase | None] = {}
        sequels: dict[tuple[str, ...], Sequel | None] = {}
        with self._writing():
            self.is_used = True
            self.now = self.database.value("UPDATE clock SET now = now + 1 RETURNING now")
            for key, factor in trust.items():
                if old := self._phrase(key):
                    phrases[key] = old
                    uses = old.uses * self.fading(old.used)
                    corrections = old.corrections * factor
                    self._put(old._replace(uses=uses, corrections=corrections, used=self.now))
            for lesson in lessons:
                key = _reading_of(lesson.words), _surface_of(lesson.words)
                old = self._phrase(key)
                phrases.setdefault(key, old)
                self._put(self._updated(old or Phrase(*key, "", 0, 0, False, 0, 0, 0), lesson))
                if lesson.context is not None:
                    before = self._sequel(place := (lesson.context, *key))
                    sequels.setdefault(place, before)
                    uses = before.uses * self.fading(before.used) if before else 0
                    self._put(Sequel(*place, uses + 1, self.now))
            self._drop_oldest()
        return Receipt(self.now, phrases, sequels)

    def undo(self, receipt: Receipt) -> None:
        """Rows that have since been changed or erased stay as they are."""
        with self._writing():
            for table, rows in (("phrases", receipt.phrases), ("sequels", receipt.sequels)):
                statement = f"DELETE FROM {table} WHERE {_KEYS[table]} AND used = ? RETURNING 1"
                for key, old in rows.items():
                    if self.database.run(statement, (*key, receipt.time)) and old:
                        self._put(old)

    def forget(self, reading: str | None, surface: str | None) -> None:
        """Erase each phrase that has this in it, or that has a word that it taught."""
        if not self.is_used:
            return
        with LOCK:
            with self._writing():
                if reading is None and surface is None:
                    self.database.run("DELETE FROM phrases")
                    self.database.run("DELETE FROM sequels")
                else:
                    self._erase(reading, surface)
            self.database.wipe_deleted()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.database.transaction():
            self._drop_remembered()
            yield

    def _drop_remembered(self) -> None:
        self._by_prefix.clear()
        self._samples.clear()

    def _remembered(self, prefix: str) -> list[Phrase] | None:
        """All the phrases that start so, if this key or the one before it has read them."""
        known = self._by_prefix.get(prefix)
        if known is None and (wider := self._by_prefix.get(prefix[:-1])) is not None:
            return [each for each in wider if each.reading.startswith(prefix)]
        return known

    def _usages(self, prefix: str) -> list[_Usage]:
        end = prefix + _LAST_CHARACTER
        if (phrases := self._remembered(prefix)) is None:
            found = self.database.run(
                "SELECT * FROM phrases WHERE reading >= ? AND reading < ? LIMIT ?",
                (prefix, end, _SCANNED_ROWS),
            )
            phrases = [tuple.__new__(Phrase, row) for row in found]
        rows = [(each[0], each[1], each.uses, each.used) for each in phrases if each.completes]
        if len(self._by_prefix) + len(self._samples) >= _REMEMBERED_PREFIXES:
            self._drop_remembered()
        if len(phrases) < _SCANNED_ROWS:
            self._by_prefix[prefix] = phrases
            return rows
        rows += self.database.run(
            "SELECT * FROM ("
            "  SELECT reading, surface, uses, used FROM phrases WHERE substr(reading, 1, 1) = ?1"
            "  AND completes ORDER BY used DESC LIMIT 8 * ?4"
            ") WHERE +reading >= ?2 AND +reading < ?3 LIMIT ?4",
            (prefix[0], prefix, end, _SCANNED_ROWS),
        )
        rows = self._samples[prefix] = list(dict.fromkeys(rows))
        return rows

    def _updated(self, old: Phrase, lesson: Lesson) -> Phrase:
        correction = max(word.correction for word in lesson.words)
        fading = self.fading(old.used)
        # A correction that now holds by itself must go on marking its words.
        keeps_words = old.corrections and not correction
        return old._replace(
            words=old.words if keeps_words else "".join(map(_pack, lesson.words)),
            uses=old.uses * fading + 1,
            corrections=old.corrections * fading + correction,
            completes=old.completes or lesson.completes,
            alone=self.now if lesson.is_whole else old.alone,
            chosen=self.now if lesson.is_chosen else old.chosen,
            used=self.now,
        )

    def _drop_oldest(self) -> None:
        while self.database.bytes_in_use() > MAX_BYTES:
            oldest = self.database.value("SELECT min(used) FROM phrases")
            last = oldest + (self.now - oldest) // _DROPPED_SHARE
            for table in _KEYS:
                self.database.run(f"DELETE FROM {table} WHERE used <= ?", (last,))

    def _erase(self, reading: str | None, surface: str | None) -> None:
        doomed: set[tuple[str, str]] = set()
        texts = {surface} if surface else set()
        taught = set()
        for phrase in self._phrases_with(reading or ""):
            written = self.write_out(phrase.surface)
            if surface and surface not in written:
                continue
            runs = list(self._runs_of(phrase.split(), reading, surface))
            if runs or surface:
                doomed.add(phrase[:2])
                texts |= set(map(_surface_of, runs))
                taught |= {word[:2] for run in runs for word in run if word.correction}
        for word in taught:
            found = self._phrases_with(word[0])
            doomed |= {each[:2] for each in found if word in (own[:2] for own in each.split())}
            texts.add(word[1])

        for key in doomed:
            self.database.run(f"DELETE FROM phrases WHERE {_KEYS['phrases']}", key)
        self.database.run(
            "DELETE FROM sequels "
            "WHERE (reading, surface) NOT IN (SELECT reading, surface FROM phrases)"
        )
        for (context,) in self.database.run("SELECT DISTINCT context FROM sequels"):
            if any(_overlap(context, text) for text in texts):
                self.database.run("DELETE FROM sequels WHERE context = ?", (context,))

    def _runs_of(
        self, words: Sequence[CommittedWord], reading: str | None, surface: str | None
    ) -> Iterator[Sequence[CommittedWord]]:
        """The runs of words that have this reading and this surface. None stands for any."""
        for first in range(len(words)):
            read = written = ""
            for end, word in enumerate(words[first:], start=first + 1):
                read, written = read + word.reading, written + self.write_out(word.surface)
                if not (reading or read).startswith(read):
                    break
                if not (surface or written).startswith(written):
                    break
                if reading in (None, read) and surface in (None, written):
                    yield words[first:end]

    def _phrases_with(self, reading: str) -> Iterator[Phrase]:
        rows = self.database.run("SELECT * FROM phrases WHERE instr(reading, ?)", (reading,))
        return map(Phrase._make, rows)

    def _strongest(self, rows: Iterable[_Usage], limit: int) -> list[Completion]:
        found = [(row[0], row[1], row[2] * self.fading(row[3])) for row in rows if row[2]]
        found.sort(key=itemgetter(2), reverse=True)
        return [(reading, self.write_out(text), uses) for reading, text, uses in found[:limit]]

    def _phrase(self, key: Sequence[str]) -> Phrase | None:
        rows = self.database.run(f"SELECT * FROM phrases WHERE {_KEYS['phrases']}", key)
        return Phrase._make(rows[0]) if rows else None

    def _sequel(self, key: Sequence[str]) -> Sequel | None:
        rows = self.database.run(f"SELECT * FROM sequels WHERE {_KEYS['sequels']}", key)
        return Sequel._make(rows[0]) if rows else None

    def _put(self, row: Phrase | Sequel) -> None:
        table = "phrases" if isinstance(row, Phrase) else "sequels"
        self.database.run(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _reading_of(words: Sequence[CommittedWord]) -> str:
    return "".join([word.reading for word in words])


def _surface_of(words: Sequence[CommittedWord]) -> str:
    return "".join([word.surface for word in words])


def _pack(word: CommittedWord) -> str:
    flags = 1 + sum(bit for bit, value in zip(_FLAGS, word[2:], strict=True) if value)
    return chr(len(word.reading)) + chr(len(word.surface)) + chr(flags)


def _overlap(context: str, text: str) -> bool:
    """Whether a context, which is cut out of a longer text, can hold any part of this text."""
    cuts = range(1, len(context))
    return (bool(context) and (context in text or text in context)) or any(
        text.endswith(context[:cut]) or text.startswith(context[cut:]) for cut in cuts
    )
