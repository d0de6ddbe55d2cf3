"""The phrases that one commit teaches. They are plain text, so they hold for any model."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from kanaforge.text.kana import HIRAGANA
from kanaforge.text.normalize import normalize

CONTEXT_CHARACTERS = 4
"""So much of the text before a phrase is remembered with it."""
MAX_PHRASE_CHARACTERS = 300

HAS_HIRAGANA = re.compile(f"[{HIRAGANA}]").search

_BREAKS = "、。，．,!?！？「」『』()（）\\s"
CLAUSE = re.compile(f"[^{_BREAKS}]+")
"""What stands between punctuation."""


class CommittedWord(NamedTuple):
    reading: str
    surface: str
    is_corrected: bool
    """The converter would have written something else here."""
    opens_segment: bool


class Lesson(NamedTuple):
    """One phrase of a commit."""

    words: Sequence[CommittedWord]
    context: str | None
    """The text before it, if the phrase is one to complete and to repeat after that text."""
    is_whole: bool
    """It is a full answer to its reading, whatever came before."""


def context_key(context: str) -> str:
    ending = normalize(context[-2 * CONTEXT_CHARACTERS :])[-CONTEXT_CHARACTERS:]
    return ending.encode(errors="replace").decode()


def opens_clause(context: str) -> bool:
    return not CLAUSE.match(context[-1:])


def lessons_of(
    words: Sequence[CommittedWord], context: str, to_stored: Callable[[str, str], str]
) -> Iterator[Lesson]:
    """The commit, its clauses, its segments alone and in pairs, and each correction.

    `to_stored` gives what to remember for a word's reading and surface.
    """
    contexts = [context_key(context)]
    for word in words:
        contexts.append(context_key(contexts[-1] + word.surface))
    words = [word._replace(surface=to_stored(*word[:2])) for word in words]
    is_text = [bool(CLAUSE.search(word.reading)) for word in words]
    clauses = list(_runs(is_text))
    segments = [
        stretch
        for first, end in clauses
        for stretch in pairwise(
            [first, *(at for at in range(first + 1, end) if words[at].opens_segment), end]
        )
    ]
    pairs = [(one[0], other[1]) for one, other in pairwise(segments) if one[1] == other[0]]
    corrections = list(_runs([word.is_corrected for word in words]))
    # With a neighbour, a correction says more about where it applies.
    widened = chain.from_iterable(
        ((max(first - 1, 0), end), (first, min(end + 1, len(words)))) for first, end in corrections
    )

    whole = {(0, len(words)), *clauses}
    in_context = {*whole, *segments, *pairs}
    for first, end in dict.fromkeys([*sorted(in_context), *corrections, *widened]):
        phrase = words[first:end]
        if 0 < sum(len(word.reading) for word in phrase) <= MAX_PHRASE_CHARACTERS:
            is_corrected = any(word.is_corrected for word in phrase)
            is_unit = (first, end) in segments or (first, end) in corrections
            yield Lesson(
                phrase,
                contexts[first] if (first, end) in in_context else None,
                (first, end) in whole or (is_corrected and is_unit),
            )


def _runs(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The first and the end of each run of true flags."""
    first = 0
    for flag, run in groupby(flags):
        end = first + len(list(run))
        if flag:
            yield first, end
        first = end
