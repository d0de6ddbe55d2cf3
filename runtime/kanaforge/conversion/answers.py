"""Turns what a search has found into what callers receive: paths and segments."""

from collections.abc import Sequence
from functools import partial

from kanaforge.conversion.candidates import CandidateFinder
from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine, SearchResult
from kanaforge.conversion.grouping import group_tokens
from kanaforge.conversion.spellings import surface_of
from kanaforge.extras.extras import named_stretches
from kanaforge.input.layout import Layout
from kanaforge.input.request import CONTEXT_CHARACTERS, Request, Span
from kanaforge.paths import Candidates, KBestPath, Segment, Token


def as_paths(
    found: SearchResult, engine: Engine, request: Request, weights: Vector
) -> list[KBestPath]:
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


def _segments(
    tokens: Sequence[Token], found: SearchResult, finder: CandidateFinder
) -> list[Segment]:
    request, asked, layout = finder.request, found.asked, found.layout
    learnt = _in_reading(asked.learnt_segments, layout)
    listed = _in_reading(asked.listed_readings, layout) + named_stretches(tokens, request.reading)
    groups = group_tokens(tokens, request, learnt, listed)
    surfaces = list(map(surface_of, groups))
    segments, before = [], request.context
    for words, surface, after in zip(groups, surfaces, [*surfaces[1:], ""], strict=False):
        start, end = words[0].start, words[-1].end
        details = Candidates(partial(finder.candidates, words, before, after))
        segments.append(Segment(start, end, request.reading[start:end], surface, details))
        before = (before + surface)[-CONTEXT_CHARACTERS:]
    return segments


def _in_reading(spans: Sequence[Span], layout: Layout) -> list[Span]:
    origins, context = layout.origins, layout.context
    return [(origins[start - context], origins[end - context]) for start, end in spans]
