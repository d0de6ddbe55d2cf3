"""Reads the index and the held-out sentences; writes the fallback report and the page."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge.index.file import open_index
from kanaforge.tables.ngram_set import NgramSet
from kanaforge.tables.word_stream import Ids
from kanaforge_pipeline.report.fallback import fallback_report
from kanaforge_pipeline.report.held_out import Share, Words, score_bigrams, spare_counted
from kanaforge_pipeline.report.page import render_page
from kanaforge_pipeline.report.tally import Tally, tally_share
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_file, write_table
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas import layout
from kanaforge_schemas.report_tables import (
    BIGRAM_COST_HISTOGRAM,
    DEV_SCALE,
    FALLBACK_BREAKDOWN,
    FALLBACK_BY_SOURCE,
    UNKNOWN_BIGRAMS,
)
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import COUNTS

SHARE_BYTES = 25_000_000
"""Of held-out sentence files: about four million tokens, which a task holds in memory."""


def plan(state: BuildState) -> list[Task]:
    held_out = set(state.held_out_files)
    size = sum(file.size for file in state.written if file.path in held_out)
    shares = -(-size // SHARE_BYTES)
    return [
        partial(_draw_build_charts, state.manifest, state.dev_scale),
        *(partial(_measure, state, Share(number, shares)) for number in range(shares)),
    ]


def _draw_build_charts(manifest: dict[str, Any], dev_scale: dict[str, Any]) -> dict[str, str]:
    from kanaforge_pipeline.report.charts import build_charts  # matplotlib is slow to import

    return build_charts(manifest, dev_scale)


def _measure(state: BuildState, share: Share) -> tuple[Tally, WrittenFile]:
    folder = state.job.folder
    words = Words.of(load_vocabulary(folder).table)
    with files.local_copy(folder, [layout.INDEX]) as copy:
        index = open_index(copy / layout.INDEX)
        scored = [
            score_bigrams(index, words, read_table(files.join(folder, path)), share)
            for path in state.held_out_files
        ]
    tokens, examples = map(pa.concat_tables, zip(*scored, strict=True))
    if state.parameters.min_counts.get(2, 1) > 1:
        tokens, examples = spare_counted(tokens, examples, partial(_are_counted, state))
    tally, pairs = tally_share(tokens, examples)
    return tally, _write(folder, UNKNOWN_BIGRAMS, pairs, share.number)


def _are_counted(state: BuildState, left: Ids, right: Ids) -> NDArray[np.bool_]:
    vocabulary = load_vocabulary(state.job.folder)
    pairs = NgramSet([left, right])
    counted = np.zeros(pairs.size(2), np.bool_)
    for file in state.written:
        if file.table == COUNTS[2].name:
            rows = read_table(files.join(state.job.folder, file.path), ["w1", "w2", "pos1", "pos2"])
            words = [pa.table({"word": rows[f"w{i}"], "pos": rows[f"pos{i}"]}) for i in (1, 2)]
            *_, found = pairs.find([vocabulary.ids(word) for word in words])
            counted[found.numbers] = True
    return counted[pairs.numbers[-1]]


def collect(state: BuildState, results: list[Any]) -> BuildState:
    folder = state.job.folder
    charts, *measured = results
    tally = sum((tally for tally, _ in measured), Tally())
    report = fallback_report(tally, state.sources, state.job.settings.order, state.dev_scale)
    if report["total"]["bigram_tokens"]:
        from kanaforge_pipeline.report.charts import fallback_charts

        charts = charts | fallback_charts(report, tally.histogram)

    by_source = [{"source": name, **row} for name, row in report["by_source"].items()]
    scale = [{"part": name, **row} for name, row in state.dev_scale.get("parts", {}).items()]
    content = json.dumps(report, ensure_ascii=False, indent=1, allow_nan=False)
    written = [
        *([file for _, file in measured] or [_write(folder, UNKNOWN_BIGRAMS, tally.top_pairs)]),
        _write(folder, FALLBACK_BY_SOURCE, pa.Table.from_pylist(by_source)),
        _write(folder, DEV_SCALE, pa.Table.from_pylist(scale, DEV_SCALE.schema())),
        _write(folder, FALLBACK_BREAKDOWN, tally.breakdown),
        _write(folder, BIGRAM_COST_HISTOGRAM, tally.histogram),
        write_file(folder, layout.FALLBACK_REPORT, f"{content}\n".encode()),
        write_file(folder, layout.REPORT_PAGE, render_page(state, report, charts).encode()),
    ]
    return replace(state, written=(*state.written, *written))


def _write(folder: str, table: Table, rows: pa.Table, part: int = 0) -> WrittenFile:
    return write_table(folder, table, {name: rows[name] for name in rows.column_names}, part)
