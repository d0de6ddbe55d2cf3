"""Adds scored bigram tokens up into the few rows that the fallback report is made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_schemas.report_tables import (
    BIGRAM_COST_HISTOGRAM,
    FALLBACK_BREAKDOWN,
    UNKNOWN_BIGRAMS,
)
from kanaforge_schemas.table import Table

TOP_PAIRS = 50
ALL_SOURCES = None

_PAIR = ["w1", "w2", "pos1", "pos2"]
_FREQUENT_FIRST = [("count", "descending"), *((name, "ascending") for name in _PAIR)]


@dataclass(frozen=True)
class FallbackSums:
    """The sums of any number of shares of the bigrams."""

    breakdown: pa.Table = field(default_factory=FALLBACK_BREAKDOWN.schema().empty_table)
    histogram: pa.Table = field(default_factory=BIGRAM_COST_HISTOGRAM.schema().empty_table)
    top_pairs: pa.Table = field(default_factory=UNKNOWN_BIGRAMS.schema().empty_table)
    types: Counter[tuple[str | None, bool]] = field(default_factory=Counter)
    """Distinct bigrams, by source or `ALL_SOURCES`, and by whether they are unknown."""

    def __add__(self, other: FallbackSums) -> FallbackSums:
        top_pairs = pa.concat_tables([self.top_pairs, other.top_pairs])
        return FallbackSums(
            _add_up(FALLBACK_BREAKDOWN, pa.concat_tables([self.breakdown, other.breakdown])),
            _add_up(BIGRAM_COST_HISTOGRAM, pa.concat_tables([self.histogram, other.histogram])),
            top_pairs.sort_by(_FREQUENT_FIRST)[:TOP_PAIRS],
            self.types + other.types,
        )


def sum_share(tokens: pa.Table, examples: pa.Table) -> tuple[FallbackSums, pa.Table]:
    """From all the rows of `score_bigrams` for one share: its sums, and its unknown bigrams."""
    tokens = tokens.append_column("bigram_tokens", pa.array(np.ones(len(tokens), np.int64)))
    costs = np.floor(tokens["bigram_cost"].to_numpy() * 2) / 2 + 0  # + 0 turns -0 into 0

    numbered = examples.select(_PAIR).append_column("row", pa.array(np.arange(len(examples))))
    distinct = _grouped(numbered, _PAIR, [("row", "min"), ("row", "count")])
    pairs = examples.take(distinct["row_min"]).append_column("count", distinct["row_count"])
    pairs = _declared(UNKNOWN_BIGRAMS, pairs).sort_by(_FREQUENT_FIRST)

    known = tokens.select(["source", "left", "right"]).filter(pc.invert(tokens["unknown"]))
    types: Counter[tuple[str | None, bool]] = Counter()
    for unknown, rows, pair in ((False, known, ["left", "right"]), (True, examples, _PAIR)):
        by_source = _grouped(rows, ["source", *pair], [])
        types[ALL_SOURCES, unknown] = len(_grouped(by_source, pair, []))
        for source in pc.value_counts(by_source["source"]).to_pylist():
            types[source["values"], unknown] = source["counts"]
    breakdown = _add_up(FALLBACK_BREAKDOWN, tokens)
    histogram = _add_up(BIGRAM_COST_HISTOGRAM, tokens.append_column("cost", pa.array(costs)))
    return FallbackSums(
        breakdown, histogram, pairs.take(np.arange(len(pairs))[:TOP_PAIRS]), types
    ), pairs


def _add_up(table: Table, rows: pa.Table) -> pa.Table:
    """One row for each value of the table's sort columns, with the sums of its other columns."""
    sums = [name for name in table.schema().names if name not in table.sorted_by]
    grouped = _grouped(rows, table.sorted_by, [(name, "sum") for name in sums])
    grouped = grouped.rename_columns({f"{name}_sum": name for name in sums})
    return _declared(table, grouped).sort_by([(name, "ascending") for name in table.sorted_by])


def _grouped(rows: pa.Table, keys: Sequence[str], sums: list[tuple[str, str]]) -> pa.Table:
    return rows.group_by(list(keys), use_threads=False).aggregate(sums)


def _declared(table: Table, rows: pa.Table) -> pa.Table:
    return rows.select(table.schema().names).cast(table.schema())
