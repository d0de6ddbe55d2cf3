"""Levels to the `costs` tables, one family of partitions at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.levels import Level
from kanaforge_pipeline.ngrams.counting.shuffle import partitioning
from kanaforge_pipeline.ngrams.counting.tables import level_path
from kanaforge_pipeline.ngrams.counting.tally import Counts
from kanaforge_pipeline.ngrams.estimating.class_model import class_costs, count_class_pairs
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Estimate, Floats, interpolate
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.ngrams.estimating.tables import cost_columns
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage.parquet import WrittenFile, write_table
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.tables import CLASS_COSTS, CLASSES, COSTS


def read_level(job: Job, parameters: Parameters, order: int, part: int) -> Level:
    """Counting has pruned by the settings; the index's size may ask for more."""
    level = Level.read(level_path(job, order, part))
    if parameters.min_counts[order] > job.settings.min_counts[order]:
        level = level.select(level.support >= parameters.min_counts[order])
    return level


def estimate(
    job: Job, parameters: Parameters, order: int, part: int, below: Estimate | None
) -> Estimate:
    level = read_level(job, parameters, order, part)
    return interpolate(level, parameters.discounts[order], parameters.weights_at(order), below)


def plan(state: BuildState) -> list[Task]:
    if state.job.settings.order == 1:
        return []
    return [
        partial(estimate_family, state.job, state.parameters, family, _class_count(state))
        for family in partitioning(state.job).families()
    ]


def estimate_family(
    job: Job, parameters: Parameters, family: range, class_count: int
) -> tuple[list[WrittenFile], tuple[Counts, Floats]]:
    bigrams = estimate(job, parameters, 2, family.start, estimate(job, parameters, 1, 0, None))
    written = [_write(job, bigrams, family.start)]
    for partition in family:
        below = bigrams
        for order in range(3, job.settings.order + 1):
            below = estimate(job, parameters, order, partition, below)
            written.append(_write(job, below, partition))
    classes = load_vocabulary(job.folder).column("class_id")
    return written, count_class_pairs(bigrams.level, parameters.weights_at(1), classes, class_count)


def collect(
    state: BuildState, results: list[tuple[list[WrittenFile], tuple[Counts, Floats]]]
) -> BuildState:
    written = [file for files, _ in results for file in files]
    written.append(_write(state.job, estimate(state.job, state.parameters, 1, 0, None), 0))

    classes = _class_count(state)
    pair_counts = np.zeros(classes * classes)
    for _, (cells, counts) in results:
        pair_counts[cells] += counts
    left, right = np.divmod(np.arange(len(pair_counts)), classes)
    costs = class_costs(pair_counts.reshape(classes, classes)).ravel()
    columns = {"left": left, "right": right, "cost": costs}
    written.append(write_table(state.job.folder, CLASS_COSTS, columns))
    return replace(state, written=state.written + tuple(written))


def _write(job: Job, found: Estimate, part: int) -> WrittenFile:
    return write_table(job.folder, COSTS[len(found.level.ids)], cost_columns(found), part)


def _class_count(state: BuildState) -> int:
    return sum(file.rows for file in state.written if file.table == CLASSES.name)
