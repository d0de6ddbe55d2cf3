"""What the report page plots. A chart without data is left out."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from kanaforge_pipeline.report import plots

_COUNTS = 100
_POS_PAIRS = 12

Charts = dict[str, str]


def build_charts(manifest: Mapping[str, Any], dev_scale: Mapping[str, Any]) -> Charts:
    """Those that do not need the held-out text."""
    charts = {
        "corpus": _corpus(manifest["accounting"]),
        "counts_of_counts": _counts_of_counts(manifest["estimation"]["counts_of_counts"]),
        "seconds": _single_bars(manifest["seconds"], "seconds", ".1f"),
    }
    if dev_scale:
        sample = dict(dev_scale["sample"])
        lengths = sample.pop("token_count")
        points = {name.removesuffix("_cost"): (lengths, costs) for name, costs in sample.items()}
        charts["scale"] = plots.dots(points, "words in the best path", "cost, nats")
        exact = {name: accuracy["exact"] for name, accuracy in manifest["dev"].items()}
        charts["accuracy"] = _single_bars(exact, "exact match", ".1%")
    return charts


def fallback_charts(report: Mapping[str, Any], histogram: pa.Table) -> Charts:
    sources = {name: row for name, row in report["by_source"].items() if row["bigram_tokens"]}
    rows = [report["total"], *sources.values()]
    coverage = {
        "fallback" if order == "1" else f"{order}-gram": [r["order_hit_rates"][order] for r in rows]
        for order in reversed(report["total"]["order_hit_rates"])
    }
    bands = {_band_name(row["band"]): row for row in report["by_frequency_band"]}
    pos_pairs = {
        f"{row['left_pos'] or 'word'} + {row['right_pos'] or 'word'}": row
        for row in report["by_pos_pair"][:_POS_PAIRS]
    }
    return {
        "coverage": plots.bars(["all sources", *sources], coverage, "held-out tokens", ".0%"),
        "by_source": _rates(sources),
        "by_band": _rates(bands),
        "by_pos": _rates(pos_pairs),
        "costs": _cost_histogram(histogram.to_pylist()),
    }


def _corpus(accounting: Mapping[str, Any]) -> str:
    accounts = [account["sentences"] for account in accounting.values()]
    series = {
        "kept": [account["kept"] for account in accounts],
        "dropped": [account["read"] - account["kept"] for account in accounts],
    }
    return plots.bars(list(accounting), series, "sentences", ",.0f")


def _counts_of_counts(histograms: Mapping[str, list[int]]) -> str:
    series = {}
    for order, histogram in histograms.items():
        seen = {
            count: ngrams for count, ngrams in enumerate(histogram[:_COUNTS], start=1) if ngrams
        }
        series[f"{order}-grams"] = (list(seen), list(seen.values()))
    has_points = any(counts for counts, _ in series.values())
    return plots.lines(series, "count", "n-grams with that count", logarithmic=has_points)


def _cost_histogram(rows: list[dict[str, Any]]) -> str:
    series = {}
    for name, unknown in (("known bigram", False), ("fallback", True)):
        tokens = {row["cost"]: row["bigram_tokens"] for row in rows if row["unknown"] == unknown}
        total = sum(tokens.values())
        series[name] = (
            [cost + 0.25 for cost in tokens],
            [100 * n / total for n in tokens.values()],
        )
    return plots.lines(series, "bigram term, nats", "% of its tokens")


def _rates(rows: Mapping[str, Mapping[str, Any]]) -> str:
    rates = {name: row["unknown_bigram_rate"] for name, row in rows.items()}
    return _single_bars(rates, "bigram tokens that are unknown", ".1%")


def _single_bars(values: Mapping[str, float], unit: str, number: str) -> str:
    return plots.bars(list(values), {unit: list(values.values())}, unit, number)


def _band_name(band: int) -> str:
    return f"{band:,} to {10 * band - 1:,}" if band else "never seen"
