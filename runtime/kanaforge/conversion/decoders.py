"""Decoders that threads share, each serving one call at a time.

There is no lock to be left held by a fork: a list's `pop` and `append` are atomic.
"""

from typing import Any

from kanaforge.decoder.batch import best_surfaces
from kanaforge.decoder.decoder import Decoder
from kanaforge.decoder.query import OwnWord, Query, SearchLimits
from kanaforge.index.format import Index

Vector = tuple[float, ...]

_AT_ONCE = 8
"""More decoders would no longer fit a core's cache together."""
_KEPT_WORK = 20_000
"""A decoder's memory only grows, so it is dropped after more than this k × characters."""


class Decoders:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._idle: list[Decoder] = []

    def best_surface(self, query: Query, search: SearchLimits, weights: Vector) -> str:
        decoder = self._take()
        surface = decoder.best_surface(query, search, weights)
        self._idle.append(decoder)
        return surface

    def best_surfaces(
        self, queries: list[Query], search: SearchLimits, weights: Vector
    ) -> list[str]:
        decoders = [self._take() for _ in queries[:_AT_ONCE]]
        surfaces = []
        for start in range(0, len(queries), _AT_ONCE):
            surfaces += best_surfaces(decoders, queries[start : start + _AT_ONCE], search, weights)
        self._idle.extend(decoders)
        return surfaces

    def best_path(self, query: Query, search: SearchLimits, weights: Vector) -> tuple[str, bytes]:
        """The surface, and its words for `unpack_tokens`."""
        decoder = self._take()
        path = decoder.best_surface(query, search, weights), decoder.last_words()
        self._idle.append(decoder)
        return path

    def paths(
        self, query: Query, search: SearchLimits, weights: Vector, with_features: bool = True
    ) -> list[Any]:
        decoder = self._take()
        paths = decoder.paths(query, search, weights, with_features)
        if search.k * len(query.text) <= _KEPT_WORK:
            self._idle.append(decoder)
        return paths

    def words(self, query: Query, whole: bool = False) -> list[OwnWord]:
        decoder = self._take()
        words = decoder.words(query, whole)
        self._idle.append(decoder)
        return words

    def _take(self) -> Decoder:
        try:
            return self._idle.pop()
        except IndexError:
            return Decoder(self._index)
