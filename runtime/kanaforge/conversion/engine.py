"""Searches one stretch of text that is short enough to be searched as a whole."""

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from kanaforge.conversion.alignment import aligned_words
from kanaforge.conversion.decoders import Decoders, Vector
from kanaforge.conversion.tokens import unpack_tokens
from kanaforge.decoder.query import OwnWord, Placed, Query, SearchLimits
from kanaforge.extras.extras import Extras
from kanaforge.index.format import Index
from kanaforge.input.layout import Layout, lay_out
from kanaforge.input.queries import QueryMaker
from kanaforge.input.request import Request
from kanaforge.paths import Token
from kanaforge.user_words.learning.history import CommitHistory
from kanaforge.user_words.model_words import ModelWords
from kanaforge.user_words.personalizing import Personalizer, PersonalQuery, offending_parts
from kanaforge.user_words.store import UserWords
from kanaforge.weights import RerankingWeights

RawPath = Any
"""As `Decoder.paths` gives it: the surface, two costs, and so on, with the packed words last."""

_EXHAUSTIVE = SearchLimits(k=100, beam=1 << 20, margin=math.inf, slack=math.inf)
_CROWDING = 4
_rerank_cost = itemgetter(2)


class SearchResult(NamedTuple):
    """A search's paths, the best first, and what it takes to read them."""

    paths: list[RawPath]
    layout: Layout
    asked: PersonalQuery


class Engine:
    def __init__(
        self,
        index: Index,
        search: SearchLimits,
        reopen: Callable[[], Index],
        user_words: UserWords | None = None,
        history: CommitHistory | None = None,
    ) -> None:
        self.index = index
        self.search = search
        self.class_pos: list[str] = index.settings["class_pos"]
        self.decoders = Decoders(index)
        self.queries = QueryMaker(index, self.decoders.words)
        self.model_words = ModelWords(self.class_pos, self._homophones)
        self.user_words = user_words or UserWords()
        self.history = history or CommitHistory(None, Extras())
        self.extras = self.history.extras
        self.personalizer = Personalizer(
            self.user_words, self.history, self.model_words, self._convert_alone
        )
        self.recent_spellings: dict[object, Any] = {}
        """For `spellings.spell`."""
        self._last_laid_out: tuple[Request, Layout, Query] | None = None
        self._reopen = reopen
        if self.history.is_used:  # now, so that a bad file is named before the first key
            self.personalizer.preferences.follow_others()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._reopen, self.search, self.user_words, self.history)

    def plain_surface(self, reading: str, weights: Vector) -> str:
        """The same as `best_surface`, by a shorter way, for a reading that `is_plain`."""
        query = self.queries.plain(reading)
        if self.user_words.version or self.history.is_used:
            query = self.personalizer.personalize(query, [(0, len(reading))]).query
            return self._best_surface(query, weights)
        return self.decoders.best_surface(query, self.search, weights)

    def plain_surfaces(self, readings: list[str], weights: Vector) -> list[str]:
        if self.user_words.version or self.history.is_used:
            return [self.plain_surface(reading, weights) for reading in readings]
        queries = list(map(self.queries.plain, readings))
        return self.decoders.best_surfaces(queries, self.search, weights)

    def query(self, request: Request) -> Query:
        return self._ask(request)[1].query

    def laid_out(self, request: Request) -> tuple[Layout, Query]:
        """By the model alone. A key's conversion, completion and candidates often ask the same."""
        if (last := self._last_laid_out) is None or last[0] != request:
            layout = lay_out(request)
            last = self._last_laid_out = request, layout, self.queries.laid_out(layout)
        return last[1:]

    def best_surface(self, request: Request, weights: Vector) -> str:
        return self._best_surface(self.query(request), weights)

    def best_path(self, request: Request, weights: Vector) -> SearchResult:
        """Its one path has only a surface and words."""
        layout, asked = self._ask(request)
        if asked.query.banned:
            return SearchResult(self.ranked(asked.query, self.search, weights)[:1], layout, asked)
        return SearchResult(
            [self.decoders.best_path(asked.query, self.search, weights)], layout, asked
        )

    def paths(self, request: Request, search: SearchLimits, weights: Vector) -> SearchResult:
        layout, asked = self._ask(request)
        if asked.is_decided:
            search = search._replace(margin=math.inf)
        paths = self.ranked(asked.query, search, weights)
        if asked.query.offers and len(distinct := _distinct(paths)) < len(paths):
            # A user's word comes once for each word that it stands in for, and crowds out others.
            more = self.ranked(asked.query, search._replace(k=_CROWDING * search.k), weights)
            later = [path for path in more if _rerank_cost(path) >= _rerank_cost(paths[0])]
            paths = _distinct(sorted(distinct + later, key=_rerank_cost))[: search.k]
        return SearchResult(paths, layout, asked)

    def explain(self, request: Request, surface: str, weights: Vector) -> SearchResult:
        """The paths that write exactly this surface."""
        layout, asked = self._ask(request)
        query = asked.query
        words = [word for word in self.decoders.words(query) if word[:3] not in query.banned]
        aligned = aligned_words(words, len(query.text), query.text[: query.context] + surface)
        if query.text and not aligned:
            return SearchResult([], layout, asked)
        narrowed = query._replace(banned={*query.banned, *(word[:3] for word in words)} - aligned)
        # Words of different alignments can join into other surfaces, so the first may not be it.
        paths = self.decoders.paths(narrowed, _EXHAUSTIVE, weights)
        found = [path for path in paths if path[0] == surface and not self._offences(path, query)]
        return SearchResult(sorted(found, key=_rerank_cost), layout, asked)

    def ranked(
        self, query: Query, search: SearchLimits, weights: Vector, with_features: bool = True
    ) -> list[RawPath]:
        """By `rerank_cost`; Viterbi's order breaks a tie. None spells a suppressed word."""
        paths = self.decoders.paths(query, search, weights, with_features)
        banned = set(query.banned)
        while banned:
            offences = [self._offences(path, query) for path in paths]
            if not all(offences):
                paths = [path for path, parts in zip(paths, offences, strict=True) if not parts]
                break
            # Every path spells one out of other words, so those must go too.
            if banned.issuperset(offences[0]):
                break
            banned.update(offences[0])
            paths = self.decoders.paths(query._replace(banned=banned), search, weights)
        return sorted(paths, key=_rerank_cost)

    def tokens(self, path: RawPath, layout: Layout) -> list[Token]:
        return unpack_tokens(path[0], path[-1], self.class_pos, layout.origins, layout.context)

    def _ask(self, request: Request) -> tuple[Layout, PersonalQuery]:
        layout, query = self.laid_out(request)
        if self.user_words.version or self.history.is_used:
            return layout, self.personalizer.personalize(query, layout.open_stretches)
        return layout, PersonalQuery(query)

    def _best_surface(self, query: Query, weights: Vector) -> str:
        if query.banned:
            return str(self.ranked(query, self.search, weights)[0][0])
        return self.decoders.best_surface(query, self.search, weights)

    def _offences(self, path: RawPath, query: Query) -> list[Placed]:
        return offending_parts(self._tokens_in_place(path, query), query.banned)

    def _tokens_in_place(self, path: RawPath, query: Query) -> list[Token]:
        """With positions in the query's text."""
        return unpack_tokens(path[0], path[-1], self.class_pos, range(len(query.text) + 1), 0)

    def _homophones(self, reading: str) -> list[OwnWord]:
        return self.decoders.words(self.queries.plain(reading), whole=True)

    def _convert_alone(self, reading: str) -> Sequence[Token]:
        query = self.queries.plain(reading)
        path = self.decoders.best_path(query, self.search._replace(k=1), RerankingWeights().vector)
        return self._tokens_in_place(path, query)


def _distinct(paths: list[RawPath]) -> list[RawPath]:
    """The first of each surface."""
    by_surface: dict[str, RawPath] = {}
    return [path for path in paths if by_surface.setdefault(path[0], path) is path]


def _restore(reopen: Callable[[], Index], *others: Any) -> Engine:
    search, *personal = others
    return Engine(reopen(), search, reopen, *personal)
