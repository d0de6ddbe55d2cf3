"""Converts one stretch of text that is short enough to be searched as a whole."""

import math
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from kanaforge.conversion.alignment import aligned_words
from kanaforge.conversion.decoders import Decoders, Vector
from kanaforge.conversion.segments.candidates import CandidateFinder
from kanaforge.conversion.tokens import unpack_tokens
from kanaforge.decoder.query import Query, Search
from kanaforge.index.format import Index
from kanaforge.input.layout import Layout, lay_out
from kanaforge.input.queries import QueryMaker
from kanaforge.input.request import Request
from kanaforge.paths import KBestPath, Segment, Token
from kanaforge.user_words.contest import Contest
from kanaforge.user_words.dictionaries.entry import DictionaryEntry
from kanaforge.user_words.store import UserWords

_EXHAUSTIVE = Search(k=100, beam=1 << 20, margin=math.inf, slack=math.inf)
_rerank_cost = itemgetter(2)
_ROUNDS = 6
"""Searches in which the user's words may take their places. The second nearly always settles it."""


class Engine:
    def __init__(self, index: Index, search: Search, reopen: Callable[[], Index]) -> None:
        self.search = search
        self.class_pos: list[str] = index.settings["class_pos"]
        self.decoders = Decoders(index)
        self.queries = QueryMaker(index, self.decoders.words)
        self.user_words = UserWords(self.class_pos, self.decoders.homophones)
        self._reopen = reopen

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._reopen, self.search, self.user_words.entries())

    def plain_surface(self, reading: str, weights: Vector) -> str:
        """The same as `best_surface`, by a shorter way, for a reading that `is_plain`."""
        query = self.queries.plain(reading)
        if self.user_words.is_used and (matches := self.user_words.find(reading, 0, len(reading))):
            return self._settle(Contest(query, matches), weights)
        return self.decoders.best_surface(query, self.search, weights)

    def plain_surfaces(self, readings: list[str], weights: Vector) -> list[str]:
        if self.user_words.is_used:
            return [self.plain_surface(reading, weights) for reading in readings]
        queries = list(map(self.queries.plain, readings))
        return self.decoders.best_surfaces(queries, self.search, weights)

    def best_surface(self, request: Request, weights: Vector) -> str:
        layout = lay_out(request)
        query = self.queries.laid_out(layout)
        if contest := self._contest(layout, query):
            return self._settle(contest, weights)
        return self.decoders.best_surface(query, self.search, weights)

    def paths(self, request: Request, search: Search, weights: Vector) -> list[KBestPath]:
        """By `rerank_cost`; Viterbi's order breaks a tie."""
        layout = lay_out(request)
        query, contest = self._settled_query(layout, weights)
        found = self.decoders.paths(query, search, weights)
        if contest and query.banned:
            found = self._without_suppressed(found, query, contest) or found
        found.sort(key=_rerank_cost)
        return self._wrap(found, request, layout, weights)

    def explain(self, request: Request, surface: str, weights: Vector) -> KBestPath | None:
        layout = lay_out(request)
        query, contest = self._settled_query(layout, weights)
        words = [word for word in self.decoders.words(query) if word[:3] not in query.banned]
        aligned = aligned_words(words, len(query.text), query.text[: query.context] + surface)
        if query.text and not aligned:
            return None
        query = query._replace(banned={*query.banned, *(word[:3] for word in words)} - aligned)
        # Words of different alignments can join into other surfaces, so the first may not be it.
        paths = self.decoders.paths(query, _EXHAUSTIVE, weights)
        found = [path for path in paths if path[0] == surface]
        if contest:
            found = self._without_suppressed(found, query, contest)
        return self._wrap(found, request, layout, weights)[0] if found else None

    def _settled_query(self, layout: Layout, weights: Vector) -> tuple[Query, Contest | None]:
        query = self.queries.laid_out(layout)
        if contest := self._contest(layout, query):
            self._settle(contest, weights)
            query = contest.query()
        return query, contest

    def _without_suppressed(self, found: list[Any], query: Query, contest: Contest) -> list[Any]:
        return [
            path
            for path in found
            if not contest.suppressed(self._query_tokens(query, path[0], path[-1]))
        ]

    def _contest(self, layout: Layout, query: Query) -> Contest | None:
        if not self.user_words.is_used:
            return None
        matches = [
            match
            for start, end in layout.open_stretches
            for match in self.user_words.find(layout.lookup, start, end)
        ]
        return Contest(query, matches) if matches else None

    def _settle(self, contest: Contest, weights: Vector) -> str:
        """Search until the user's words stand where they should, and give that surface."""
        for rounds_left in reversed(range(_ROUNDS)):
            query = contest.query()
            surface, packed = self.decoders.best_path(query, self.search, weights)
            if not rounds_left or not contest.object_to(self._query_tokens(query, surface, packed)):
                break
        return surface

    def _query_tokens(self, query: Query, surface: str, packed: bytes) -> list[Token]:
        """With positions in the query's text."""
        return unpack_tokens(surface, packed, self.class_pos, range(len(query.text) + 1), 0)

    def _wrap(
        self, found: list[Any], request: Request, layout: Layout, weights: Vector
    ) -> list[KBestPath]:
        def tokens(surface: str, packed: bytes) -> list[Token]:
            return unpack_tokens(surface, packed, self.class_pos, layout.origins, layout.context)

        def segments(path: KBestPath) -> list[Segment]:
            return CandidateFinder(self, request, weights).segments(path.tokens)

        return [
            KBestPath(*path[:-1], partial(tokens, path[0], path[-1]), segments)  # type: ignore[call-arg]
            for path in found
        ]


def _restore(reopen: Callable[[], Index], search: Search, entries: list[DictionaryEntry]) -> Engine:
    engine = Engine(reopen(), search, reopen)
    engine.user_words.add_all(entries)
    return engine
