"""How large each part of a path's cost is: the check of scale before any search for weights."""

from typing import Any

import numpy as np

from kanaforge.accuracy.tuning.lists import PARTS, TOKEN_COUNT, UNKNOWN_BIGRAM, Floats, KBestLists

SAMPLE_PATHS = 500
SAMPLE_PARTS = ("unigram_cost", "bigram_cost", "unknown_bigram_cost", "ngram_cost")

# Less than this is rounding: the decoder adds costs in single precision.
_NO_SPREAD = 1e-4


def deviations(lists: KBestLists, values: Floats) -> Floats:
    """`values` (cases × paths × anything) minus their list's mean; 0 where there is no path."""
    present = lists.present[..., None]
    values = np.where(present, values, 0)
    means = values.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
    return np.where(present, values - means, 0)


def spreads(lists: KBestLists) -> Floats:
    """For each of `PARTS`, its standard deviation between the paths of one reading.

    Lists in which a part is constant are left out, so a rare feature is measured where it occurs.
    Changing a weight by 1 / spread moves rival paths about one nat apart.
    """
    variances = (deviations(lists, lists.parts) ** 2).sum(axis=1)
    variances /= lists.present.sum(axis=1, keepdims=True)
    varies = variances > _NO_SPREAD**2
    result: Floats = np.sqrt((variances * varies).sum(axis=0) / np.maximum(varies.sum(axis=0), 1))
    return result


def scale_statistics(lists: KBestLists) -> dict[str, Any]:
    """Figures over each reading's Viterbi-best path, as JSON values. What is undefined is None."""
    columns = _best_path_columns(lists)
    tokens = lists.parts[:, 0, TOKEN_COUNT]
    fallbacks = lists.fallback_counts[:, 0]
    fallback_cost = lists.parts[:, 0, UNKNOWN_BIGRAM].sum()
    spread = dict(zip(PARTS, spreads(lists).tolist(), strict=True))
    return {
        "readings": len(lists),
        "parts": {
            name: {
                "mean": float(values.mean()),
                "variance": float(values.var()),
                "correlation_with_token_count": _ratio(
                    ((values - values.mean()) * (tokens - tokens.mean())).mean(),
                    values.std() * tokens.std(),
                ),
                **({"spread_within_list": spread[name]} if name in spread else {}),
            }
            for name, values in columns.items()
        },
        "fallbacks": {
            "count": int(fallbacks.sum()),
            "per_path": float(fallbacks.mean()),
            "share_of_paths": float((fallbacks > 0).mean()),
            "mean_cost": _ratio(fallback_cost, int(fallbacks.sum())),
            "share_of_cost": _ratio(fallback_cost, sum(columns[n].sum() for n in SAMPLE_PARTS)),
        },
    }


def scale_sample(lists: KBestLists) -> dict[str, list[float]]:
    """Evenly spaced best paths, by column, for a plot of each cost part against `token_count`."""
    step = -(-len(lists) // SAMPLE_PATHS)
    columns = _best_path_columns(lists)
    return {
        name: columns[name][::step].round(2).tolist() for name in ("token_count", *SAMPLE_PARTS)
    }


def _best_path_columns(lists: KBestLists) -> dict[str, Floats]:
    parts = dict(zip(PARTS, lists.parts[:, 0].T, strict=True))
    return {"unigram_cost": lists.unigram_costs[:, 0], **parts}


def _ratio(numerator: float, denominator: float) -> float | None:
    return float(numerator / denominator) if abs(denominator) > _NO_SPREAD**2 else None
