"""Reads the index and the held-out sentences; writes the fallback report and the page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge.index.file import open_index
from kanaforge.tables.ngram_set import NgramSet
from kanaforge.tables.word_stream import Ids
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.release.gate.checks import Verdict
from kanaforge_pipeline.release.weights import FittedWeights
from kanaforge_pipeline.report.fallback import fallback_report
from kanaforge_pipeline.report.held_out import Share, WordFacts, score_bigrams, spare_counted
from kanaforge_pipeline.report.page import render_page
from kanaforge_pipeline.report.sums import FallbackSums, sum_share
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_file, write_table
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas import layout
from kanaforge_schemas.manifest import Manifest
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


@dataclass(frozen=True)
class HeldOutShare:
    share: Share
    sentences: tuple[str, ...]
    bigram_counts: tuple[str, ...]
    """Files of the model. The counts are needed only if pruning has dropped bigrams."""


@dataclass(frozen=True)
class MeasuredShare:
    sums: FallbackSums
    file: WrittenFile


@dataclass(frozen=True)
class DrawnReport:
    report: dict[str, Any]
    charts: dict[str, str]
    files: tuple[WrittenFile, ...]


def list_shares(
    job: Job,
    batches: list[WrittenSentences],
    counted: CountedNgrams,
    parameters: Parameters,
    _index: WrittenFile,
) -> list[HeldOutShare]:
    held_out = [batch.held_out for batch in batches if batch.held_out]
    shares = -(-sum(file.size for file in held_out) // SHARE_BYTES)
    sentences = tuple(sorted(file.path for file in held_out))
    is_pruned = parameters.min_counts.get(2, 1) > 1
    counts = tuple(f.path for f in counted.files if is_pruned and f.table == COUNTS[2].name)
    return [HeldOutShare(Share(number, shares), sentences, counts) for number in range(shares)]


def measure_share(job: Job, task: HeldOutShare) -> MeasuredShare:
    folder = job.folder
    words = WordFacts.of(load_vocabulary(folder).table)
    index = open_index(files.kept_copy(files.join(folder, layout.INDEX)))
    scored = [
        score_bigrams(index, words, read_table(files.join(folder, path)), task.share)
        for path in task.sentences
    ]
    tokens, examples = map(pa.concat_tables, zip(*scored, strict=True))
    if task.bigram_counts:
        are_counted = partial(_are_counted, folder, task.bigram_counts)
        tokens, examples = spare_counted(tokens, examples, are_counted)
    sums, pairs = sum_share(tokens, examples)
    return MeasuredShare(sums, _write(folder, UNKNOWN_BIGRAMS, pairs, task.share.number))


def _are_counted(folder: str, counts: Sequence[str], left: Ids, right: Ids) -> NDArray[np.bool_]:
    vocabulary = load_vocabulary(folder)
    pairs = NgramSet([left, right])
    counted = np.zeros(pairs.size(2), np.bool_)
    for path in counts:
        rows = read_table(files.join(folder, path), ["w1", "w2", "pos1", "pos2"])
        words = [pa.table({"word": rows[f"w{i}"], "pos": rows[f"pos{i}"]}) for i in (1, 2)]
        *_, found = pairs.find([vocabulary.ids(word) for word in words])
        counted[found.numbers] = True
    return counted[pairs.numbers[-1]]


def draw_report(
    job: Job, manifest: Manifest, fitted: FittedWeights, measured: list[MeasuredShare]
) -> DrawnReport:
    """Writes all of the report but the page."""
    # matplotlib is slow to import.
    from kanaforge_pipeline.report.charts import build_charts, fallback_charts

    folder, measured = job.folder, sorted(measured, key=lambda share: share.file.path)
    dev_scale = fitted.scale
    sums = sum((share.sums for share in measured), FallbackSums())
    report = fallback_report(sums, manifest.sources, manifest.order, dev_scale)
    charts = build_charts(vars(manifest), dev_scale)
    if report["total"]["bigram_tokens"]:
        charts |= fallback_charts(report, sums.histogram)

    by_source = [{"source": name, **row} for name, row in report["by_source"].items()]
    scale = [{"part": name, **row} for name, row in dev_scale.get("parts", {}).items()]
    content = json.dumps(report, ensure_ascii=False, indent=1, allow_nan=False)
    written = (
        *([share.file for share in measured] or [_write(folder, UNKNOWN_BIGRAMS, sums.top_pairs)]),
        _write(folder, FALLBACK_BY_SOURCE, pa.Table.from_pylist(by_source)),
        _write(folder, DEV_SCALE, pa.Table.from_pylist(scale, DEV_SCALE.schema())),
        _write(folder, FALLBACK_BREAKDOWN, sums.breakdown),
        _write(folder, BIGRAM_COST_HISTOGRAM, sums.histogram),
        write_file(folder, layout.FALLBACK_REPORT, f"{content}\n".encode()),
    )
    return DrawnReport(report, charts, written)


def write_page(
    job: Job, manifest: Manifest, counted: CountedNgrams, drawn: DrawnReport, verdict: Verdict
) -> WrittenFile:
    ngrams = sum(file.rows for file in counted.files)
    page = render_page(job, manifest, ngrams, drawn.report, drawn.charts, verdict)
    return write_file(job.folder, layout.REPORT_PAGE, page.encode())


def _write(folder: str, table: Table, rows: pa.Table, part: int = 0) -> WrittenFile:
    return write_table(folder, table, {name: rows[name] for name in rows.column_names}, part)
