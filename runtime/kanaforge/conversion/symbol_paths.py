"""Gives a symbol a place among the k best paths for its name."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from kanaforge.extras.symbols import symbols_named
from kanaforge.input.request import Request
from kanaforge.paths import KBestPath
from kanaforge.text.kana import HIRAGANA

PATHS_FOR_A_SYMBOL = 10
_KANA = re.compile(f"[{HIRAGANA}]")


def with_symbols(
    paths: list[KBestPath],
    k: int,
    request: Request,
    suppressed: Collection[str],
    find_paths: Callable[[Request], list[KBestPath]],
) -> list[KBestPath]:
    """Symbols take the last tenth of the places, so none is first."""
    named = symbols_named(request.reading)
    # Punctuation has other forms among its segment's candidates, but a path keeps it as it is.
    if not named or not _KANA.search(request.reading) or request.boundaries or request.spans:
        return paths
    places = k // PATHS_FOR_A_SYMBOL
    left_out = {*suppressed, *(path.surface for path in paths)}
    symbols = [symbol for symbol in named if symbol not in left_out][:places]
    paths = paths[: k - len(symbols)]
    for symbol in symbols:
        path = find_paths(request._replace(spans={0: (request.end, symbol)}))[0]
        paths.append(_no_cheaper_than(paths[-1].rerank_cost, path))
    return paths


def _no_cheaper_than(cost: float, path: KBestPath) -> KBestPath:
    """The model has no cost for reading a symbol as its name, so that makes up the difference."""
    more = max(cost - path.rerank_cost, 0.0)
    first, *others = path.tokens
    tokens = [first._replace(unigram_cost=first.unigram_cost + more), *others]
    rerank_cost = max(cost, path.rerank_cost)
    return replace(
        path,
        unigram_cost=path.unigram_cost + more,
        viterbi_cost=rerank_cost + (path.viterbi_cost - path.rerank_cost),
        rerank_cost=rerank_cost,
        _find_tokens=tokens.copy,
    )
