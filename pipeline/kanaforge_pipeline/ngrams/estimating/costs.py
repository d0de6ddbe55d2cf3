"""Levels to the `costs` tables, one family of partitions at a time."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.levels import Level
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams, Family
from kanaforge_pipeline.ngrams.estimating.class_model import (
    allow_dropped_particles,
    class_costs,
    count_class_pairs,
)
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Estimate, interpolate
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.ngrams.estimating.tables import cost_columns
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_table
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.tables import CLASS_COSTS, CLASSES, COSTS


@dataclass(frozen=True)
class FamilyToEstimate:
    family: Family
    parameters: Parameters


@dataclass(frozen=True)
class FamilyCosts:
    first_partition: int
    files: tuple[WrittenFile, ...]
    class_pairs: str
    """A file with the result of `count_class_pairs`."""


def read_level(family: Family, parameters: Parameters, order: int, part: int) -> Level:
    """Counting has pruned by the settings; the index's size may ask for more."""
    level = Level.read(family.levels[order, part])
    kept = level.support >= parameters.min_counts[order]
    return level if kept.all() else level.select(kept)


def estimate(
    family: Family, parameters: Parameters, order: int, part: int, below: Estimate
) -> Estimate:
    level = read_level(family, parameters, order, part)
    return interpolate(level, parameters.discounts[order], parameters.weights_at(order), below)


def estimate_unigrams(family: Family, parameters: Parameters) -> Estimate:
    """The same for every family."""
    discounts, weights = tuple(map(tuple, parameters.discounts[1])), tuple(parameters.weights_at(1))
    return _unigrams(family.levels[1, 0], discounts, weights)


@lru_cache(maxsize=1)
def _unigrams(
    path: str, discounts: tuple[tuple[float, ...], ...], weights: tuple[float, ...]
) -> Estimate:
    """Once in a process, since the vocabulary is larger than most families."""
    return interpolate(Level.read(path), np.array(discounts), np.array(weights), None)


def list_families(
    job: Job, counted: CountedNgrams, parameters: Parameters
) -> list[FamilyToEstimate]:
    families = counted.families if job.settings.order > 1 else ()
    return [FamilyToEstimate(family, parameters) for family in families]


def estimate_family(job: Job, task: FamilyToEstimate) -> FamilyCosts:
    family, parameters, first = task.family, task.parameters, task.family.partitions.start
    bigrams = estimate(family, parameters, 2, first, estimate_unigrams(family, parameters))
    written = [_write(job, bigrams, first)]
    for partition in family.partitions:
        below = bigrams
        for order in range(3, job.settings.order + 1):
            below = estimate(family, parameters, order, partition, below)
            written.append(_write(job, below, partition))
    classes = load_vocabulary(job.folder).column("class_id")
    cells, counts = count_class_pairs(
        bigrams.level, parameters.weights_at(1), classes, len(_class_pos(job))
    )
    path = job.scratch_file(f"class-pairs/{first}.arrow")
    write_groups(path, [{"cells": cells, "counts": counts}])
    return FamilyCosts(first, tuple(written), path)


def finish_costs(
    job: Job, counted: CountedNgrams, parameters: Parameters, families: list[FamilyCosts]
) -> list[WrittenFile]:
    """Writes the costs of unigrams and of classes, and gives the files of all cost tables."""
    written = [file for family in families for file in family.files]
    written.append(_write(job, estimate_unigrams(counted.families[0], parameters), 0))

    class_pos = _class_pos(job)
    classes = len(class_pos)
    pair_counts = np.zeros(classes * classes)
    for family in sorted(families, key=lambda family: family.first_partition):
        pairs = read_group(family.class_pairs)
        pair_counts[pairs["cells"]] += pairs["counts"]
    left, right = np.divmod(np.arange(len(pair_counts)), classes)
    costs = class_costs(pair_counts.reshape(classes, classes))
    costs = allow_dropped_particles(costs, class_pos).ravel()
    columns = {"left": left, "right": right, "cost": costs}
    return [*written, write_table(job.folder, CLASS_COSTS, columns)]


def _write(job: Job, found: Estimate, part: int) -> WrittenFile:
    return write_table(job.folder, COSTS[len(found.level.ids)], cost_columns(found), part)


def _class_pos(job: Job) -> list[str]:
    return list(read_table(files.join(job.folder, CLASSES.file()), ["pos"])["pos"].to_pylist())
