"""Token shards to 4-gram rows, grouped by partition."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.partitions import Partitioning
from kanaforge_pipeline.ngrams.counting.tally import Tally, tally
from kanaforge_pipeline.storage.arrays import gather_row_groups, write_row_groups
from kanaforge_pipeline.tokens.batches import Batch
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.tokens.vocabulary.word_ids import number_shards
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary

_COLUMNS = ["word", "last", "second", "third"]


@dataclass(frozen=True)
class PlannedBatch:
    batch: Batch
    partitioning: Partitioning


@dataclass(frozen=True)
class ShuffledBatch:
    source: str
    partitioning: Partitioning
    rows: str
    """A file of its 4-grams, by partition."""


@dataclass(frozen=True)
class Partition:
    number: int
    family: range
    rows: dict[str, int]
    """Each batch's file, and the number of its source."""


def plan_partitions(job: Job, batches: list[Batch], _words: ListedWords) -> list[PlannedBatch]:
    planned = Partitioning.balance(load_vocabulary(job.folder).column("count"))
    return [PlannedBatch(batch, planned) for batch in sorted(batches, key=lambda b: b.number)]


def shuffle_batch(job: Job, planned: PlannedBatch) -> ShuffledBatch:
    batch = planned.batch
    sentences = pa.concat_arrays([shard.counted() for shard in number_shards(job, batch)])
    rows = job.scratch_file(f"shuffle/{batch.number}.arrow")
    dealt = planned.partitioning.deal(sentences, len(load_vocabulary(job.folder)))
    write_row_groups(rows, (pa.record_batch(list(each), names=_COLUMNS) for each in dealt))
    return ShuffledBatch(batch.source, planned.partitioning, rows)


def list_partitions(job: Job, batches: list[ShuffledBatch]) -> list[Partition]:
    rows = {batch.rows: job.settings.source_names.index(batch.source) for batch in batches}
    families = batches[0].partitioning.families()
    return [Partition(number, family, rows) for family in families for number in family]


def read_partition(partition: Partition) -> Tally:
    """The 4-grams that all batches gave to one partition."""
    groups = gather_row_groups(list(partition.rows), partition.number)
    word, *history = (column.to_numpy() for column in pa.Table.from_batches(groups).columns)
    source = np.repeat(np.array([*partition.rows.values()], np.int32), list(map(len, groups)))
    return tally(history, word, source)
