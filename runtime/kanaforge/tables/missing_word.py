"""Finds the part of an expected surface that no entry of the lexicon writes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.model.tables import ModelTables
from kanaforge.tables.row_groups import row_groups
from kanaforge.text.kana import to_hiragana
from kanaforge.text.normalize import normalize
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import LEXICON

MAX_CHARACTERS = 300
_LONGEST_WORD = 40

Place = tuple[int, int]
"""So many characters of the reading, and so many of the surface."""


class MissingWord(NamedTuple):
    reading: str
    surface: str


def find_missing_word(tables: ModelTables, reading: str, surface: str) -> MissingWord | None:
    """The smallest gap between what entries can write from the left and from the right.

    With several missing words, the gap reaches from the first to the last.
    """
    reading, surface = to_hiragana(normalize(reading)), normalize(surface)
    if max(len(reading), len(surface)) > MAX_CHARACTERS:
        raise InputError(
            f"no path writes the surface; to see why, give {MAX_CHARACTERS} or fewer characters"
        )
    entries = _entries_within(tables, reading, surface)
    from_left = _reachable(reading, surface, entries)
    mirrored = _reachable(reading[::-1], surface[::-1], [(r[::-1], s[::-1]) for r, s in entries])
    from_right = {(len(reading) - read, len(surface) - written) for read, written in mirrored}
    if from_left & from_right:
        return None
    starts = [(0, 0), *sorted(from_left)[-_LONGEST_WORD:]]
    stops = [*sorted(from_right)[:_LONGEST_WORD], (len(reading), len(surface))]
    gaps = (
        MissingWord(reading[read:read_to], surface[written:written_to])
        for read, written in starts
        for read_to, written_to in stops
        if read <= read_to and written <= written_to
    )
    return min(gaps, key=lambda gap: (not all(gap), len(gap.surface), len(gap.reading)))


def _entries_within(tables: ModelTables, reading: str, surface: str) -> set[tuple[str, str]]:
    readings, surfaces = sorted(_substrings(reading)), _substrings(surface)
    # Any character can be left as it is.
    entries = {(to_hiragana(character), character) for character in surface}
    for group in row_groups(tables, LEXICON):
        if group.may_hold("reading", readings):
            part = group.read(["reading", "surface"])
            found = part.filter(pc.is_in(part["reading"], pa.array(readings))).to_pydict()
            pairs = zip(found["reading"], map(normalize, found["surface"]), strict=True)
            entries.update(pair for pair in pairs if pair[1] in surfaces)
    return entries


def _substrings(text: str) -> set[str]:
    return {text[i : i + n + 1] for i in range(len(text)) for n in range(_LONGEST_WORD)}


def _reachable(reading: str, surface: str, entries: Iterable[tuple[str, str]]) -> set[Place]:
    by_initials: Mapping[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for entry in entries:
        by_initials[entry[0][0], entry[1][0]].append(entry)
    reached, pending = {(0, 0)}, [(0, 0)]
    while pending:
        read, written = pending.pop()
        for kana, word in by_initials[reading[read : read + 1], surface[written : written + 1]]:
            place = read + len(kana), written + len(word)
            fits = reading.startswith(kana, read) and surface.startswith(word, written)
            if fits and place not in reached:
                reached.add(place)
                pending.append(place)
    return reached
