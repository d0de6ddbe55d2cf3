"""Why a path costs what it does, and why an expected surface was not chosen."""

from dataclasses import dataclass

from kanaforge.converter import Converter
from kanaforge.model.tables import ModelTables
from kanaforge.paths import KBestPath
from kanaforge.tables.missing_word import MissingWord, find_missing_word
from kanaforge.text.normalize import normalize
from kanaforge.weights import RerankingWeights


@dataclass(frozen=True)
class Expectation:
    surface: str
    verdict: str
    """`chosen`, `outscored`, `not-searched` (it would have won), `missing-word` or `no-path`."""
    rank: int | None = None
    """Among the k best, from 1."""
    path: KBestPath | None = None
    margins: dict[str, float] | None = None
    """By weighted part of `rerank_cost`, how much more it costs than the chosen path."""
    missing_word: MissingWord | None = None


def weighted_parts(path: KBestPath, weights: RerankingWeights) -> dict[str, float]:
    """The terms that add up to `rerank_cost`."""
    fallbacks = path.unknown_bigram_cost
    if (clip := weights.unknown_bigram_clip) is not None:
        fallbacks = sum(min(token.bigram_cost, clip) for token in path.tokens if token.order == 1)
    return {
        "unigram": path.unigram_cost,
        "bigram": weights.bigram_weight * path.bigram_cost,
        "unknown_bigram": weights.unknown_bigram_weight * fallbacks,
        "ngram": weights.ngram_weight * path.ngram_cost,
        "length": weights.length_weight * path.token_count,
        **{name: weight * path.features[name] for name, weight in weights.features.items()},
    }


def explain_expected(
    converter: Converter,
    model: str,
    reading: str,
    surface: str,
    paths: list[KBestPath],
    weights: RerankingWeights,
    context: str = "",
) -> Expectation:
    """`paths` are the reading's k best under `weights`, after `context`."""
    surfaces = [normalize(path.surface) for path in paths]
    rank = surfaces.index(normalize(surface)) + 1 if normalize(surface) in surfaces else None
    path = paths[rank - 1] if rank else converter.explain(reading, surface, weights, context)
    if path is None:
        missing = find_missing_word(ModelTables.open(model), reading, surface)
        return Expectation(surface, "missing-word" if missing else "no-path", missing_word=missing)
    if rank == 1:
        return Expectation(surface, "chosen", rank, path)
    chosen = weighted_parts(paths[0], weights)
    margins = {name: cost - chosen[name] for name, cost in weighted_parts(path, weights).items()}
    verdict = "not-searched" if path.rerank_cost < paths[0].rerank_cost else "outscored"
    return Expectation(surface, verdict, rank, path, margins)
