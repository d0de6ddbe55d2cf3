"""What changed between two models: conversions, sizes, fallback rates and counts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.changes import Conversions, changed_conversions
from kanaforge.converter import Converter
from kanaforge.model.tables import ModelTables, reading
from kanaforge.tables.count_shifts import Shifts, count_shifts
from kanaforge.tables.counts import NgramCounts
from kanaforge.tables.row_groups import Advance
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.tables import LEXICON, VOCABULARY

COMMON_READINGS = 2000

Figures = dict[str, Any]


@dataclass(frozen=True)
class ModelDiff:
    """Each figure is a pair, `old` and `new`, with None where a model does not have it."""

    old: str
    new: str
    conversions: Conversions
    tokens_by_source: dict[str, Figures]
    rows: dict[str, Figures]
    bytes: dict[str, Figures]
    unknown_bigram_rate: Figures
    unknown_bigram_rate_by_source: dict[str, Figures]
    counts: list[Shifts]


def compare_models(
    old: NgramCounts,
    new: NgramCounts,
    cases: Sequence[Case],
    limit: int | None,
    advance: Advance | None = None,
) -> ModelDiff:
    """Without `cases`, the new model's most common readings are converted."""
    both = old.tables, new.tables
    (old_rate, old_rates), (new_rate, new_rates) = map(_fallback_rates, both)
    cases = cases or [Case(kana, ()) for kana in _common_readings(new.tables)]
    before, after = (
        [converter.convert(case.reading, context=case.context) for case in cases]
        for converter in (Converter.load(each.folder) for each in both)
    )
    return ModelDiff(
        old=str(old.tables.folder),
        new=str(new.tables.folder),
        conversions=changed_conversions(cases, before, after, limit),
        tokens_by_source=_side_by_side(*map(_tokens_by_source, both)),
        rows=_side_by_side(old.tables.manifest.rows, new.tables.manifest.rows),
        bytes=_side_by_side(*map(_bytes_by_table, both)),
        unknown_bigram_rate={"old": old_rate, "new": new_rate},
        unknown_bigram_rate_by_source=_side_by_side(old_rates, new_rates),
        counts=count_shifts(old, new, limit, advance),
    )


def _side_by_side(old: Figures, new: Figures) -> dict[str, Figures]:
    return {name: {"old": old.get(name), "new": new.get(name)} for name in sorted(old | new)}


def _bytes_by_table(tables: ModelTables) -> Figures:
    sizes: Figures = {}
    for path, listed in tables.manifest.files.items():
        name = path.rpartition("/")[0] if path.endswith(".parquet") else path
        sizes[name] = sizes.get(name, 0) + listed["bytes"]
    return sizes


def _tokens_by_source(tables: ModelTables) -> Figures:
    """Counted words and closing `<eos>`s."""
    columns = {source: f"count_{source}" for source in tables.manifest.sources}
    counts = tables.read(VOCABULARY, list(columns.values()))
    return {source: pc.sum(counts[column]).as_py() for source, column in columns.items()}


def _fallback_rates(tables: ModelTables) -> tuple[float | None, Figures]:
    """The unknown-bigram rate in total and by source; None where nothing was held out."""
    path = tables.folder / layout.FALLBACK_REPORT
    with reading(path):
        content = tables.checked(path).read_bytes()
    try:
        report = json.loads(content)
        by_source = {name: row["unknown_bigram_rate"] for name, row in report["by_source"].items()}
        return report["total"]["unknown_bigram_rate"], by_source
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def _common_readings(tables: ModelTables) -> list[str]:
    """The readings of the likeliest entries that are written otherwise than they are read."""
    readings: list[tuple[float, str]] = []
    for part in tables.parts(LEXICON, ["reading", "surface", "word_cost", "reading_cost"]):
        costs = part["word_cost"].to_numpy() + part["reading_cost"].to_numpy()
        costs[pc.equal(part["reading"], part["surface"]).to_numpy()] = np.inf
        best = np.argsort(costs, kind="stable")[: 4 * COMMON_READINGS]
        readings += zip(costs[best].tolist(), part["reading"].take(best).to_pylist(), strict=True)
    return list(dict.fromkeys(kana for _, kana in sorted(readings)))[:COMMON_READINGS]
