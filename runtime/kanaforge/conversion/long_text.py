"""Converts a long text piece by piece: time stays linear, and each sentence is reranked alone."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import itemgetter

from kanaforge.conversion.answers import best_segments
from kanaforge.conversion.engine import Engine
from kanaforge.input.request import Request
from kanaforge.paths import KBestPath
from kanaforge.weights import RerankingWeights

LONG_TEXT = 200
"""A reading of more characters is split into sentences."""
MAX_PIECE = 1000
"""A longer sentence is cut between two segments."""

_LOOK_AROUND = 40
_SENTENCE_END = re.compile("[。｡!?！？\n]++(?![」』｣)）])")
_ADDED_UP = (
    "viterbi_cost",
    "unigram_cost",
    "bigram_cost",
    "unknown_bigram_cost",
    "unknown_bigram_count",
    "ngram_cost",
    "token_count",
)


def split_request(request: Request, engine: Engine) -> Iterator[Request]:
    if request.end <= LONG_TEXT:
        yield request
        return
    stops = (stop.end() for stop in _SENTENCE_END.finditer(request.reading))
    start, context = 0, request.context
    for end in chain((stop for stop in stops if not request.span_around(stop)), [request.end]):
        while end - start > MAX_PIECE:
            cut, written = _cut_near(start + MAX_PIECE - _LOOK_AROUND, request, engine)
            yield request.part(start, cut, context)
            start, context = cut, written
        if start < end:
            yield request.part(start, end, context)
        start, context = end, ""


def best_combinations(
    pieces: Sequence[Request], k: int, find_paths: Callable[[Request], list[KBestPath]]
) -> list[KBestPath]:
    """The k cheapest ways to take one path of each piece."""
    firsts, regrets = [], []
    for number, piece in enumerate(pieces):
        first, *others = find_paths(piece)
        firsts.append(first)
        if others:
            regrets.append((others[0].rerank_cost - first.rerank_cost, number))

    # Only the k - 1 pieces with the closest runners-up can differ from their best. They are
    # searched again, which spares the memory for the paths of all the others.
    changes: list[tuple[float, dict[int, KBestPath]]] = [(0.0, {})]
    for _, number in heapq.nsmallest(k - 1, regrets):
        changes += [
            (regret + path.rerank_cost - firsts[number].rerank_cost, {**changed, number: path})
            for rank, path in enumerate(find_paths(pieces[number])[1:], start=2)
            for regret, changed in changes[: k // rank]
        ]
        changes = heapq.nsmallest(k, changes, key=itemgetter(0))
    lowest = sum(first.rerank_cost for first in firsts)
    joined: dict[str, KBestPath] = {}
    for regret, changed in changes:
        paths = [changed.get(number, first) for number, first in enumerate(firsts)]
        whole = _join(paths, lowest + regret)  # summed anew, rounding could upset the order
        joined.setdefault(whole.surface, whole)
    return list(joined.values())


def _cut_near(position: int, request: Request, engine: Engine) -> tuple[int, str]:
    """A place where a segment starts, and how the text before it is written."""
    if span := request.span_around(position):
        position = span[1]
    start, end = position - _LOOK_AROUND, min(position + _LOOK_AROUND, request.end)
    start = (request.span_around(start) or (start, start))[0]
    end = (request.span_around(end) or (end, end))[1]
    window = request.part(start, end, "")
    segments = best_segments(engine, window, RerankingWeights().vector)
    if len(segments) == 1:
        return position, ""
    cut = min((segment.start for segment in segments[1:]), key=lambda at: abs(at - position))
    return cut, "".join(segment.surface for segment in segments if segment.end <= cut)


def _join(paths: list[KBestPath], rerank_cost: float) -> KBestPath:
    return KBestPath(
        surface="".join(path.surface for path in paths),
        rerank_cost=rerank_cost,
        **{name: sum(getattr(path, name) for path in paths) for name in _ADDED_UP},
        features={name: sum(path.features[name] for path in paths) for name in paths[0].features},
        _find_tokens=lambda: [token for path in paths for token in path.tokens],
        _find_segments=lambda _: [segment for path in paths for segment in path.segments],
    )
