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
SHORT_PHRASE = 4
"""In kana."""

HAS_HIRAGANA = re.compile(f"[{HIRAGANA}]").search

_BREAKS = "、。，．,!?！？「」『』()（）\\s"
CLAUSE = re.compile(f"[^{_BREAKS}]+")
"""What stands between punctuation."""


class CommittedWord(NamedTuple):
    reading: str
    surface: str
    correction: float
    """0 if the converter would have written this too. Otherwise up to 1: how much that says."""
    opens_segment: bool
    is_respelt: bool = False
    """The correction only changes kana to kanji or back, so its context hardly matters."""


class Lesson(NamedTuple):
    """One phrase of a commit."""

    words: Sequence[CommittedWord]
    completes: bool
    """It is worth offering for the beginning of its reading."""
    context: str | None
    """The text before it, if it is to be repeated after that text."""
    is_whole: bool
    """It is a full answer to its reading, whatever came before."""
    is_chosen: bool
    """It is one for a while only: a short part is chosen for the sake of its sentence."""


def context_key(context: str) -> str:
    ending = normalize(context[-2 * CONTEXT_CHARACTERS :])[-CONTEXT_CHARACTERS:]
    return ending.encode(errors="replace").decode()


def opens_clause(context: str) -> bool:
    return not CLAUSE.match(context[-1:])


def lessons_of(
    words: Sequence[CommittedWord],
    context: str,
    has_segments: bool,
    to_stored: Callable[[str, str], str],
) -> Iterator[Lesson]:
    """The commit, its clauses, its segments alone and in pairs, its words, and each correction.

    `has_segments` tells whether the user saw the segments, and so chose for each of them.
    `to_stored` gives what to remember for a word's reading and surface.
    """
    contexts = [context_key(context)]
    for word in words:
        contexts.append(context_key(contexts[-1] + word.surface))
    words = [word._replace(surface=to_stored(*word[:2])) for word in words]
    is_text = [bool(CLAUSE.search(word.reading)) for word in words]
    clauses = list(_runs(is_text))
    seen = list(
        pairwise([*(at for at, word in enumerate(words) if word.opens_segment), len(words)])
    )
    cuts = sorted({*chain(*seen, *clauses)})
    segments = [(first, end) for first, end in pairwise(cuts) if is_text[first]]
    pairs = [(one[0], other[1]) for one, other in pairwise(segments) if one[1] == other[0]]
    corrections = list(_runs([word.correction > 0 for word in words]))
    # With a neighbour, a correction says more about where it applies.
    widened = chain.from_iterable(
        ((max(first - 1, 0), end), (first, min(end + 1, len(words)))) for first, end in corrections
    )

    single = [(at, at + 1) for at in range(len(words)) if HAS_HIRAGANA(words[at].reading)]

    whole = {(0, len(words)), *clauses}
    chosen = {*whole, *seen} if has_segments else whole
    in_context = {*whole, *segments}
    completing = {*in_context, *pairs}
    correcting = {*completing, *chosen, *corrections, *widened}
    for stretch in sorted({*correcting, *single}):
        phrase = words[slice(*stretch)]
        if stretch not in correcting and _may_be_a_fragment(phrase[0]):  # it is only counted
            phrase = [phrase[0]._replace(correction=0)]
        if 0 < (length := sum(len(word.reading) for word in phrase)) <= MAX_PHRASE_CHARACTERS:
            is_corrected = any(word.correction for word in phrase)
            is_short_part = length <= SHORT_PHRASE and len(phrase) < sum(is_text)
            is_choice = is_corrected and stretch in chosen
            yield Lesson(
                phrase,
                stretch in completing,
                contexts[stretch[0]] if stretch in in_context else None,
                is_whole=(stretch in whole or is_choice) and not is_short_part,
                is_chosen=is_choice and is_short_part,
            )


def _may_be_a_fragment(word: CommittedWord) -> bool:
    return len(word.reading) <= 2 or word.surface == word.reading


def _runs(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The first and the end of each run of true flags."""
    first = 0
    for flag, run in groupby(flags):
        end = first + len(list(run))
        if flag:
            yield first, end
        first = end
