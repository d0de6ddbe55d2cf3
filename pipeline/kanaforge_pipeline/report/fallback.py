"""`reports/fallback.json`: how often held-out text has an unknown bigram, and what that costs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from kanaforge_pipeline.report.sums import ALL_SOURCES, FallbackSums
from kanaforge_schemas.words import EOS, UNKNOWN

Row = dict[str, Any]


def fallback_report(
    sums: FallbackSums, sources: Sequence[str], order: int, dev_scale: Mapping[str, Any]
) -> Row:
    rows = sums.breakdown.to_pylist()
    by_source = _split(rows, "source")
    by_pos = [
        {"left_pos": left, "right_pos": right, **_rate(group)}
        for (left, right), group in _split(rows, "left_pos", "right_pos").items()
    ]
    return {
        "total": _figures(rows, sums, ALL_SOURCES, order),
        "by_source": {name: _figures(by_source[name,], sums, name, order) for name in sources},
        "by_frequency_band": [
            {"band": band, **_rate(group)}
            for (band,), group in sorted(_split(rows, "band").items())
        ],
        "by_pos_pair": sorted(by_pos, key=lambda pair: -pair["unknown_bigram_tokens"]),
        "top_unknown_bigrams": sums.top_pairs.to_pylist(),
        "dev": {name: value for name, value in dev_scale.items() if name != "sample"} or None,
    }


def _figures(rows: list[Row], sums: FallbackSums, source: str | None, order: int) -> Row:
    """The columns of `FALLBACK_BY_SOURCE`, and the orders that were hit."""
    unknown = [row for row in rows if row["unknown"]]
    known = [row for row in rows if not row["unknown"]]
    tokens = _sum(rows)
    sentences = _sum([row for row in rows if row["right_pos"] == EOS])
    unknown_words = _sum([row for row in rows if row["right_pos"] == UNKNOWN])
    unknown_types = sums.types[source, True]
    types = unknown_types + sums.types[source, False]
    path_cost = sum(_sum(rows, part) for part in ("unigram_cost", "bigram_cost", "ngram_cost"))
    fallback_cost = _sum(unknown, "bigram_cost")
    by_order = _split(rows, "order")
    hits = {str(length): _sum(by_order[length,]) for length in range(1, order + 1)}
    return {
        "sentences": sentences,
        "words": tokens - sentences,
        "unknown_words": unknown_words,
        "unknown_word_rate": _ratio(unknown_words, tokens - sentences),
        **_rate(rows),
        "bigram_types": types,
        "unknown_bigram_types": unknown_types,
        "unknown_bigram_type_rate": _ratio(unknown_types, types),
        "path_cost": path_cost,
        "unknown_bigram_cost": fallback_cost,
        "fallback_share": _ratio(fallback_cost, path_cost),
        "mean_unknown_bigram_cost": _ratio(fallback_cost, _sum(unknown)),
        "mean_known_bigram_cost": _ratio(_sum(known, "bigram_cost"), _sum(known)),
        "order_hits": hits,
        "order_hit_rates": {length: _ratio(count, tokens) for length, count in hits.items()},
    }


def _rate(rows: list[Row]) -> Row:
    tokens, unknown = _sum(rows), _sum([row for row in rows if row["unknown"]])
    return {
        "bigram_tokens": tokens,
        "unknown_bigram_tokens": unknown,
        "unknown_bigram_rate": _ratio(unknown, tokens),
    }


def _split(rows: list[Row], *columns: str) -> defaultdict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def _sum(rows: list[Row], column: str = "bigram_tokens") -> Any:
    return sum(row[column] for row in rows)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
