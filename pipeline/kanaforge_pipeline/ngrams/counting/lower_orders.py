"""Adds up each family's bigrams, and from all of those the unigrams."""

from functools import partial

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.higher_orders import read_partial, write_partial
from kanaforge_pipeline.ngrams.counting.shuffle import partitioning
from kanaforge_pipeline.ngrams.counting.tables import Counted, record, write_order
from kanaforge_pipeline.ngrams.counting.tally import merge
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState

_MERGED_AT_ONCE = 16


def plan(state: BuildState) -> list[Task]:
    families = partitioning(state.job).families()
    return [partial(count_family, state.job, family) for family in families]


def count_family(job: Job, family: range) -> list[Counted]:
    bigrams = merge([read_partial(job, 2, partition) for partition in family])
    write_partial(job, bigrams.shortened(), family.start)
    return [write_order(job, bigrams, family.start)] if job.settings.order >= 2 else []


def collect(state: BuildState, results: list[list[Counted]]) -> BuildState:
    pending = []
    for family in partitioning(state.job).families():
        pending.append(read_partial(state.job, 1, family.start))
        if len(pending) > _MERGED_AT_ONCE:
            pending = [merge(pending)]
    unigrams = write_order(state.job, merge(pending), 0)
    return record(state, [*(counted for family in results for counted in family), unigrams])
