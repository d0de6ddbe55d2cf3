"""Turns what a search has found into what callers receive: paths and segments."""

from collections.abc import Sequence
from functools import partial

from kanaforge.conversion.candidates import CandidateFinder
from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine, Found
from kanaforge.conversion.grouping import group_tokens
from kanaforge.extras.extras import named_stretches
from kanaforge.input.request import CONTEXT_CHARACTERS, Request, Span
from kanaforge.paths import Candidates, KBestPath, Segment, Token


def as_paths(found: Found, engine: Engine, request: Request, weights: Vector) -> list[KBestPath]:
    def segments(path: KBestPath) -> list[Segment]:
        return _segments(path.tokens, found, CandidateFinder(engine, request, weights))

    return [
        KBestPath(*path[:-1], partial(engine.tokens, path, found.layout), segments)  # type: ignore[call-arg]
        for path in found.paths
    ]


def best_segments(engine: Engine, request: Request, weights: Vector) -> list[Segment]:
    found = engine.best_path(request, weights)
    tokens = engine.tokens(found.paths[0], found.layout)
    return _segments(tokens, found, CandidateFinder(engine, request, weights))


def _segments(tokens: Sequence[Token], found: Found, finder: CandidateFinder) -> list[Segment]:
    def in_reading(spans: Sequence[Span]) -> list[Span]:
        origins, context = found.layout.origins, found.layout.context
        return [(origins[start - context], origins[end - context]) for start, end in spans]

    request, asked = finder.request, found.asked
    learnt, listed = in_reading(asked.learnt_segments), in_reading(asked.listed_readings)
    listed += named_stretches(tokens, request.reading)
    groups = group_tokens(tokens, request, learnt, listed)
    segments, before = [], request.context
    for words, following in zip(groups, [*groups[1:], []], strict=False):
        start, end = words[0].start, words[-1].end
        surface = "".join([word.surface for word in words])
        details = Candidates(partial(finder.candidates, words, before, following))
        segments.append(Segment(start, end, request.reading[start:end], surface, details))
        before = (before + surface)[-CONTEXT_CHARACTERS:]
    return segments
