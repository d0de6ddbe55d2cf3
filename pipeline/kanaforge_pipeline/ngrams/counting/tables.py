"""Writes one order's tally: as a `counts` table for people, and as a level for estimation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.columns import renumber, spread_counts
from kanaforge_pipeline.ngrams.counting.levels import prune
from kanaforge_pipeline.ngrams.counting.tally import Counts, Ids, Tally
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage.parquet import (
    ROW_GROUP_ROWS,
    Columns,
    WrittenFile,
    write_batches,
)
from kanaforge_pipeline.tokens.vocabulary.words import Vocabulary, load_vocabulary
from kanaforge_schemas.tables import COUNTS

HISTOGRAM_COUNTS = 1000
"""Counts of counts are kept up to this, and it is the highest `min_count`."""

# A correction is never pruned, and a phrase that only old literature has must be frequent there.
_PRUNING_WORTH = {"annotated": HISTOGRAM_COUNTS, "aozora": 0.25}


@dataclass(frozen=True)
class CountedPart:
    order: int
    part: int
    file: WrittenFile
    level: str
    adjusted_histogram: Counts
    """For each source, how many n-grams have the adjusted count 1, 2, 3 and 4."""
    count_histogram: Counts
    """How many n-grams have each count (row 0), and each count as pruning sees it (row 1)."""


def write_order(job: Job, tally: Tally, part: int) -> CountedPart:
    settings = job.settings
    sources = settings.source_names
    batches = _count_batches(load_vocabulary(job.folder), sources, tally)
    file = write_batches(job.folder, COUNTS[tally.order], batches, part, sources)

    adjusted, support = tally.adjusted_counts(settings.order), _support(settings, tally)
    level = prune(tally, adjusted, support, settings.min_counts[tally.order], len(sources))
    level.write(path := job.scratch_file(f"levels/{tally.order}-{part}.arrow"))

    by_source = np.bincount(tally.source * 6 + adjusted.clip(max=5), minlength=6 * len(sources))
    counts = np.bincount(tally.ngram, tally.count).clip(max=HISTOGRAM_COUNTS).astype(np.int32)
    histograms = [np.bincount(each, minlength=HISTOGRAM_COUNTS + 1) for each in (counts, support)]
    low_counts = by_source.reshape(-1, 6)[:, 1:5]
    return CountedPart(tally.order, part, file, path, low_counts, np.stack(histograms))


def _support(settings: BuildSettings, tally: Tally) -> Ids:
    """The count that pruning goes by, in which some kinds of source count more than others."""
    kinds = settings.source_kinds
    worth = np.array([_PRUNING_WORTH.get(kinds[name], 1.0) for name in settings.source_names])
    if worth.max() < 1:
        worth[:] = 1
    support = np.ceil(np.bincount(tally.ngram, tally.count * worth.take(tally.source)))
    capped: Ids = support.clip(max=HISTOGRAM_COUNTS).astype(np.int32)
    return capped


def _count_batches(vocabulary: Vocabulary, sources: list[str], tally: Tally) -> Iterator[Columns]:
    names = [*(f"count_{source}" for source in sources), "count"]
    all_bounds = np.append(tally.first_rows, len(tally.word))
    numbers = np.zeros(len(vocabulary), np.int32)
    for start in range(0, len(tally.first_rows), ROW_GROUP_ROWS):
        bounds = all_bounds[start : start + ROW_GROUP_ROWS + 1]
        counts = np.zeros((len(names), len(bounds) - 1), np.int64)
        spread_counts(bounds, tally.source, tally.count, counts)
        columns: dict[str, Any] = dict(zip(names, counts, strict=True))
        for place, column in enumerate([*reversed(tally.history), tally.word], 1):
            words = column.take(bounds[:-1])
            columns[f"w{place}"] = _take_text(vocabulary.spellings, words, numbers)
            columns[f"pos{place}"] = _take_text(vocabulary.tags, words, numbers)
        yield columns


def _take_text(texts: pa.DictionaryArray, ids: Ids, numbers: Ids) -> pa.DictionaryArray:
    """With only the values in use: Parquet stores the whole dictionary in every row group."""
    renumbered, used = np.empty((2, len(ids)), np.int32)
    distinct = renumber(np.asarray(texts.indices), ids, numbers, renumbered, used)
    values = texts.dictionary.take(used[:distinct])
    return pa.DictionaryArray.from_arrays(renumbered, values, safe=False)
