"""Counts each partition's 4-grams and trigrams, and its share of a family's bigrams."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.shuffle import partitioning, read_partition
from kanaforge_pipeline.ngrams.counting.tables import Counted, record, write_order
from kanaforge_pipeline.ngrams.counting.tally import Tally
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.tokens.vocabulary.batches import batch_shards


def plan(state: BuildState) -> list[Task]:
    batch_sources = [state.sources.index(batch[0].source) for batch in batch_shards(state)]
    return [
        partial(count_partition, state.job, batch_sources, partition)
        for partition in range(partitioning(state.job).count)
    ]


def collect(state: BuildState, results: list[tuple[list[Counted], int]]) -> BuildState:
    state = record(state, [counted for orders, _ in results for counted in orders])
    estimation = {"partition_tokens": [tokens for _, tokens in results]}
    return replace(state, manifest={**state.manifest, "estimation": estimation})


def count_partition(
    job: Job, batch_sources: Sequence[int], partition: int
) -> tuple[list[Counted], int]:
    """Gives what was written, and the partition's size in tokens."""
    tally = read_partition(job, batch_sources, partition)
    counted = []
    while tally.order > 2:
        if tally.order <= job.settings.order:
            counted.append(write_order(job, tally.within_sentences(), partition))
        tally = tally.shortened()
    write_partial(job, tally, partition)
    return counted, int(tally.count.sum())


def write_partial(job: Job, tally: Tally, part: int) -> None:
    """Keep a tally that others of its order will be added to."""
    arrays = {name: getattr(tally, name) for name in ("word", "source", "count", "continuations")}
    arrays |= {f"history{back}": column for back, column in enumerate(tally.history)}
    write_groups(_partial_path(job, tally.order, part), [arrays])


def read_partial(job: Job, order: int, part: int) -> Tally:
    arrays = dict(read_group(_partial_path(job, order, part)))
    history = tuple(arrays.pop(f"history{back}") for back in range(order - 1))
    return Tally(history, **arrays)


def _partial_path(job: Job, order: int, part: int) -> str:
    return files.join(job.scratch, f"partial/{order}-{part}.arrow")
