"""Compares what a user has committed with what the converter would have written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter

from kanaforge.conversion.alignment import split_into_words
from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.grouping import group_tokens
from kanaforge.decoder.query import Placed
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.layout import lay_out
from kanaforge.input.request import MAX_SPAN_CHARACTERS, Request, make_request
from kanaforge.input.typed_text import compose_kana, is_typed_in_katakana
from kanaforge.paths import Token
from kanaforge.text.kana import to_hiragana
from kanaforge.text.word_classes import NOUN_POS
from kanaforge.user_words.learning.history import CommitHistory, Receipt
from kanaforge.user_words.learning.phrases import HAS_HIRAGANA, CommittedWord, lessons_of
from kanaforge_schemas.errors import InputError

MAX_COMMIT_CHARACTERS = 10_000
RIVAL_WEIGHT = 3.0

_SURROGATE = re.compile("[\ud800-\udfff]")

Segments = Sequence[tuple[str, str]]


def learn(
    engine: Engine, committed: Iterable[tuple[str, str]], context: str, weights: Vector
) -> Receipt:
    segments = _normal(_checked(committed))
    reading = "".join(each for each, _ in segments)
    request = make_request(reading, context)._replace(reads_katakana=False)
    found = engine.best_path(request, weights)
    offered = engine.tokens(found.paths[0], found.layout)[:-1]

    cuts = list(accumulate((len(each) for each, _ in segments), initial=0))
    tokens = [
        token
        for (start, end), (_, surface) in zip(pairwise(cuts), segments, strict=True)
        for token in _tokens(engine, request.part(start, end, ""), surface, offered)
    ]
    has_segments = len(segments) > 1  # a caller that knows none gives the whole as one
    starts = set(
        cuts if has_segments else (each[0].start for each in group_tokens(tokens, request))
    )
    corrected, rejected = _differences(tokens, offered, reading, engine.history)
    rivals = {(token.start, token.end): token for token in offered}
    words = _merge_names(
        CommittedWord(
            kana := reading[token.start : token.end],
            token.surface,
            corrected.get(token.start, 0),
            token.start in starts,
            _is_respelt(token, rivals.get((token.start, token.end)), kana),
        )
        for token in tokens
    )

    preferences = engine.personalizer.preferences
    trust = preferences.judge(reading, set(map(_placed, tokens)), rejected)
    lessons = lessons_of(words, context, has_segments, engine.extras.to_pattern)
    receipt = engine.history.add(lessons, trust)
    preferences.note_changes([key[0] for key in receipt.phrases])
    return receipt


def as_decoded(reading: str, whole: str = "") -> str:
    """A reading as the decoder sees it, alone or as a part of `whole`."""
    composed = compose_kana(reading, 0, len(reading))[0]
    return to_hiragana(composed) if is_typed_in_katakana(whole or reading) else composed


def is_learnable(committed: Segments) -> bool:
    """A pasted text may be beyond the limits of a commit."""
    try:
        _checked(committed)
    except InputError:
        return False
    return True


def _checked(committed: Iterable[tuple[str, str]]) -> Segments:
    segments = list(committed)
    for segment in segments:
        is_pair = isinstance(segment, tuple | list) and len(segment) == 2
        if not is_pair or not all(isinstance(text, str) for text in segment):
            raise TypeError("learn takes a list of segments, each a pair of reading and surface")
        for text in segment:
            if not 0 < len(text) <= MAX_SPAN_CHARACTERS or _SURROGATE.search(text):
                raise InputError(
                    f"a segment's reading and surface must be Unicode text of 1 to "
                    f"{MAX_SPAN_CHARACTERS:,} characters, not {text[:40]!r}"
                )
    if sum(len(reading) for reading, _ in segments) > MAX_COMMIT_CHARACTERS:
        raise InputError(f"a commit's reading may have {MAX_COMMIT_CHARACTERS:,} characters")
    return segments


def _normal(segments: Segments) -> Segments:
    whole = "".join(reading for reading, _ in segments)
    return [(as_decoded(reading, whole), surface) for reading, surface in segments]


def _tokens(engine: Engine, part: Request, surface: str, offered: Sequence[Token]) -> list[Token]:
    """One segment's words: as the converter offered them, as far as they fit."""
    first = bisect_left(offered, part.start, key=attrgetter("start"))
    own = list(offered[first : bisect_right(offered, part.end, key=attrgetter("end"))])
    is_covered = own and (own[0].start, own[-1].end) == (part.start, part.end)
    if is_covered and "".join(token.surface for token in own) == surface:
        return own
    reading, at = part.reading[part.start : part.end], part.start
    known: dict[Placed, tuple[float, str]] = {}
    if engine.extras.to_pattern(reading, surface) == surface:  # a date is not made of its digits
        for word in engine.decoders.words(engine.queries.laid_out(lay_out(part))):
            if word.surface in surface:
                priced = word.cost / UNITS_PER_NAT, engine.class_pos[word.word_class]
                known[word[:3]] = min(priced, known.get(word[:3], priced))
    for token in own:
        known[token.start - at, token.end - at, token.surface] = 0.0, token.pos
    costs = ((word, cost) for word, (cost, _) in known.items())
    return [
        Token(
            word[2], at + word[0], at + word[1], known.get(word, (0, NOUN_POS))[1], -1, 0, 0, 0, 1
        )
        for word in split_into_words(reading, surface, costs)
    ]


def _differences(
    committed: Sequence[Token], offered: Sequence[Token], reading: str, history: CommitHistory
) -> tuple[dict[int, float], set[Placed]]:
    """By its start, how much each corrected word says; and the words that they replace.

    Other cuts between words make no difference while the text is the same.
    """

    def uses(tokens: Sequence[Token]) -> float:
        return min(history.uses(reading[each.start : each.end], each.surface) for each in tokens)

    corrected: dict[int, float] = {}
    rejected: set[Placed] = set()
    cuts = {token.end for token in committed} & {token.end for token in offered}
    for mine, theirs in zip(_cut_at(committed, cuts), _cut_at(offered, cuts), strict=True):
        if "".join(each.surface for each in mine) != "".join(each.surface for each in theirs):
            # If the user often writes the rejected word, this one was for this sentence only.
            own = 1 + uses(mine)
            correction = own / (own + RIVAL_WEIGHT * uses(theirs))
            corrected |= {token.start: correction for token in mine}
            rejected |= set(map(_placed, theirs))
    return corrected, rejected


def _is_respelt(token: Token, rival: Token | None, kana: str) -> bool:
    """As 下さい for ください: the same part of speech in the same place, once in kana."""
    if rival is None or [token.surface, rival.surface].count(kana) != 1:
        return False
    return rival.pos.partition(",")[0] == token.pos.partition(",")[0]


def _cut_at(tokens: Sequence[Token], cuts: set[int]) -> Iterator[Sequence[Token]]:
    ends = [number for number, token in enumerate(tokens, start=1) if token.end in cuts]
    return (tokens[first:end] for first, end in pairwise([0, *ends]))


def _merge_names(words: Iterable[CommittedWord]) -> list[CommittedWord]:
    """Corrected kanji that only happen to be in the lexicon one by one make one new word."""
    merged: list[CommittedWord] = []
    for word in words:
        last = merged[-1] if merged else word
        if (
            merged
            and last.correction
            and word.correction
            and not word.opens_segment
            and not HAS_HIRAGANA(last.surface + word.surface)
            and 1 in (len(last.surface), len(word.surface))
        ):
            reading, surface = last.reading + word.reading, last.surface + word.surface
            merged[-1] = last._replace(reading=reading, surface=surface)
        else:
            merged.append(word)
    return merged


def _placed(token: Token) -> Placed:
    return token.start, token.end, token.surface
