"""Counts each partition's 4-grams and trigrams, each family's bigrams, and then the unigrams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.shuffle import Partition, read_partition
from kanaforge_pipeline.ngrams.counting.tables import CountedPart, write_order
from kanaforge_pipeline.ngrams.counting.tally import Counts, Tally, merge
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.storage.parquet import WrittenFile

_MERGED_AT_ONCE = 16


@dataclass(frozen=True)
class CountedPartition:
    number: int
    family: range
    tokens: int
    parts: tuple[CountedPart, ...]
    bigrams: str
    """A file with its share of the family's tally."""


@dataclass(frozen=True)
class GatheredFamily:
    partitions: tuple[CountedPartition, ...]


@dataclass(frozen=True)
class CountedFamily:
    partitions: range
    tokens: tuple[int, ...]
    parts: tuple[CountedPart, ...]
    unigrams: str
    """A file with its share of their tally."""


@dataclass(frozen=True)
class Family:
    """The partitions that hold all n-grams after some words."""

    partitions: range
    levels: dict[tuple[int, int], str]
    """The files of its `Level`s and of the unigrams', by order and part."""


@dataclass(frozen=True)
class CountedNgrams:
    files: tuple[WrittenFile, ...]
    families: tuple[Family, ...]
    partition_tokens: list[int]
    adjusted_histograms: dict[int, Counts]
    count_histograms: dict[int, Counts]
    """Both by order; see `CountedPart`."""


def count_partition(job: Job, partition: Partition) -> CountedPartition:
    tally = read_partition(partition)
    parts = []
    while tally.order > 2:
        if tally.order <= job.settings.order:
            parts.append(write_order(job, tally.within_sentences(), partition.number))
        tally = tally.shortened()
    path, tokens = _write_share(job, tally, partition.number), int(tally.count.sum())
    return CountedPartition(partition.number, partition.family, tokens, tuple(parts), path)


def count_family(job: Job, family: GatheredFamily) -> CountedFamily:
    partitions = sorted(family.partitions, key=lambda partition: partition.number)
    first = partitions[0].number
    bigrams = _add_up_shares([partition.bigrams for partition in partitions], 2)
    parts = [part for partition in partitions for part in partition.parts]
    if job.settings.order >= 2:
        parts.append(write_order(job, bigrams, first))
    tokens = tuple(partition.tokens for partition in partitions)
    unigrams = _write_share(job, bigrams.shortened(), first)
    return CountedFamily(partitions[0].family, tokens, tuple(parts), unigrams)


def count_unigrams(job: Job, families: list[CountedFamily]) -> CountedNgrams:
    families = sorted(families, key=lambda family: family.partitions.start)
    unigrams = write_order(job, _add_up_shares([family.unigrams for family in families], 1), 0)
    parts = [unigrams, *(part for family in families for part in family.parts)]

    def by_order(histogram: str) -> dict[int, Counts]:
        return {
            order: np.sum([getattr(part, histogram) for part in parts if part.order == order], 0)
            for order in range(1, job.settings.order + 1)
        }

    return CountedNgrams(
        tuple(part.file for part in parts),
        tuple(
            Family(each.partitions, {(p.order, p.part): p.level for p in (unigrams, *each.parts)})
            for each in families
        ),
        [tokens for family in families for tokens in family.tokens],
        by_order("adjusted_histogram"),
        by_order("count_histogram"),
    )


def _write_share(job: Job, tally: Tally, part: int) -> str:
    """Keep a tally that others of its order will be added to."""
    arrays = {name: getattr(tally, name) for name in ("word", "source", "count", "continuations")}
    arrays |= {f"history{back}": column for back, column in enumerate(tally.history)}
    write_groups(path := job.scratch_file(f"shares/{tally.order}-{part}.arrow"), [arrays])
    return path


def _add_up_shares(paths: Sequence[str], order: int) -> Tally:
    pending = []
    for path in paths:
        arrays = dict(read_group(path))
        history = tuple(arrays.pop(f"history{back}") for back in range(order - 1))
        pending.append(Tally(history, **arrays))
        if len(pending) > _MERGED_AT_ONCE:
            pending = [merge(pending)]
    return merge(pending)
