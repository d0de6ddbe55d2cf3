"""Adds a user's dictionaries and history to a query, so that one search settles them all."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from kanaforge.decoder.query import Offer, Placed, Query
from kanaforge.input.request import Span
from kanaforge.paths import Token
from kanaforge.user_words.dictionaries.entry import Role
from kanaforge.user_words.learning.history import CommitHistory
from kanaforge.user_words.learning.phrases import CLAUSE, SHORT_PHRASE, opens_clause
from kanaforge.user_words.learning.preferences import Preferences
from kanaforge.user_words.model_words import ModelWords
from kanaforge.user_words.prices import Place, Prices
from kanaforge.user_words.store import UserWords


class PersonalQuery(NamedTuple):
    query: Query
    learnt_segments: Sequence[Span] = ()
    """As they were committed."""
    listed_readings: Sequence[Span] = ()
    """Readings with entries that may only be candidates, and so need a segment to be listed in."""
    is_decided: bool = False
    """Some words are so cheap that their rivals fall out of an ordinary search."""


class Personalizer:
    def __init__(
        self,
        words: UserWords,
        history: CommitHistory,
        model_words: ModelWords,
        convert_alone: Callable[[str], Sequence[Token]],
    ) -> None:
        self.preferences = Preferences(history, model_words)
        self._words = words
        self._history = history
        self._prices = Prices(words, model_words, convert_alone)
        self._last: tuple[object, PersonalQuery] | None = None
        """A key's conversion and its completion often ask the same."""

    def personalize(self, query: Query, open_stretches: Sequence[Span]) -> PersonalQuery:
        """`open_stretches` are the parts of the query's text that are still to be converted."""
        if self._history.is_used:
            self.preferences.follow_others()
        versions = self._words.version, self.preferences.version, self._history.dates_written
        asked = query, open_stretches, versions
        if (last := self._last) is None or last[0] != asked:
            last = self._last = asked, self._personalized(query, open_stretches)
        return last[1]

    def reset(self) -> None:
        """Hold no text that the history has erased."""
        self.preferences.reset()
        self._last = None

    def _personalized(self, query: Query, open_stretches: Sequence[Span]) -> PersonalQuery:
        offers: list[Offer] = []
        banned: list[Placed] = []
        learnt: list[Span] = []
        listed: list[Span] = []
        alone = _standing_alone(query, open_stretches)
        is_decided = False
        if self._words.version:
            for start, end in open_stretches:
                is_decided |= self._add_entries(query, start, end, alone, offers, banned, listed)
        if self._history.is_used:
            for start, end in open_stretches:
                offers += self.preferences.offers(query.text, start, end)
            is_decided |= self._add_repeats(query.text, alone, offers, learnt)
        query = Query(*query[:6], banned, offers)
        return PersonalQuery(query, learnt, listed, is_decided)

    def banned(self, text: str, start: int, end: int) -> list[Placed]:
        """The suppressed words that could stand in this stretch."""
        return [
            (first, last, surface)
            for first, last in self._words.find(text, start, end)
            for surface in self._prices.of(text[first:last], Place.INSIDE).suppressed
        ]

    def _add_entries(
        self,
        query: Query,
        start: int,
        end: int,
        alone: Sequence[Span],
        offers: list[Offer],
        banned: list[Placed],
        listed: list[Span],
    ) -> bool:
        text, is_decided = query.lookup, False
        personal, price, inside = self._words.personal.by_reading, self._prices.of, Place.INSIDE
        for span in self._words.find(text, start, end):
            first, last = span
            reading, place = text[first:last], inside
            if span in alone:
                place = Place.ALONE if opens_clause(text[:first]) else Place.ALONE_AFTER_TEXT
                listed.append(span)
            elif own := personal.get(reading):
                if text.endswith(("て", "で"), 0, first):
                    place = Place.AFTER_TE
                if any(entry.role is Role.CANDIDATE for entry in own):
                    listed.append(span)
            words, suppressed, decides = price(reading, place)
            if words:
                offers.append((first, words))
                is_decided |= decides
            if suppressed:
                banned += [(first, last, surface) for surface in suppressed]
        return is_decided

    def _add_repeats(
        self, text: str, alone: Sequence[Span], offers: list[Offer], learnt: list[Span]
    ) -> bool:
        done = 0
        for start, end in alone:
            if end - start <= SHORT_PHRASE and len(alone) > 2:  # one of several clauses
                continue
            if start >= done and (repeat := self.preferences.repeat(text[start:end], text[:start])):
                offers.append((start, repeat.words))
                learnt += pairwise([*(start + at for at in repeat.segment_starts), end])
                done = end
        return done > 0


def offending_parts(tokens: Sequence[Token], suppressed: Iterable[Placed]) -> list[Placed]:
    """For each suppressed word that several tokens spell, as 中 and 和する do 中和, the rarest."""
    found = []
    for start, end, surface in suppressed:
        parts = [token for token in tokens if token.start < end and start < token.end]
        # One longer word is another word: 会社 does not spell 会.
        is_spread = not any(surface in part.surface for part in parts)
        if is_spread and surface in "".join(part.surface for part in parts):
            dearest = max(parts, key=lambda part: part.unigram_cost)
            found.append((dearest.start, dearest.end, dearest.surface))
    return found


def _standing_alone(query: Query, open_stretches: Sequence[Span]) -> list[Span]:
    """The whole reading, then each clause of it. None has a part that is already fixed."""
    whole = query.context, len(query.text)
    spans = [whole, *(clause.span() for clause in CLAUSE.finditer(query.text, query.context))]
    if len(open_stretches) == 1 and open_stretches[0] == whole:
        return spans[:1] if spans[-1] == whole else spans
    is_open = {at for start, end in open_stretches for at in range(start, end)}
    return [span for span in dict.fromkeys(spans) if is_open.issuperset(range(*span))]
