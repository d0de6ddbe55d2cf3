"""Token shards to the `sentences` table, and to 4-gram rows grouped by partition."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.partitions import Partitioning
from kanaforge_pipeline.ngrams.counting.tally import Tally, tally
from kanaforge_pipeline.storage.arrays import gather_row_groups, write_row_groups
from kanaforge_pipeline.storage.parquet import (
    Columns,
    WrittenFile,
    read_table,
    write_batches,
)
from kanaforge_pipeline.tokens.batches import Batch
from kanaforge_pipeline.tokens.shards import read_tokens
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.tokens.vocabulary.words import RARE, load_vocabulary
from kanaforge_schemas.tables import SENTENCES
from kanaforge_schemas.words import UNKNOWN_ID

_COLUMNS = ["word", "last", "second", "third"]
_SENTENCES_IN_ROW_GROUP = 1 << 13


@dataclass(frozen=True)
class PlannedBatch:
    batch: Batch
    partitioning: Partitioning


@dataclass(frozen=True)
class ShuffledBatch:
    number: int
    source: str
    partitioning: Partitioning
    rows: str
    """A file of its 4-grams, by partition."""
    counted: WrittenFile
    held_out: WrittenFile | None
    """Its files of the `sentences` table."""

    @property
    def files(self) -> tuple[WrittenFile, ...]:
        return (self.counted, self.held_out) if self.held_out else (self.counted,)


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
    batch, number = planned.batch, planned.batch.number
    counted, held_out = _read_sentences(job, batch)
    sentences = pa.concat_arrays([columns["word_ids"] for columns in counted])
    rows = job.scratch_file(f"shuffle/{number}.arrow")
    dealt = planned.partitioning.deal(sentences, len(load_vocabulary(job.folder)))
    write_row_groups(rows, (pa.record_batch(list(each), names=_COLUMNS) for each in dealt))
    write = partial(write_batches, job.folder, SENTENCES, row_group_rows=_SENTENCES_IN_ROW_GROUP)
    held_out = [columns for columns in held_out if len(columns["text"])]
    written = write(counted, 2 * number), write(held_out, 2 * number + 1) if held_out else None
    return ShuffledBatch(number, batch.source, planned.partitioning, rows, *written)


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


def _read_sentences(job: Job, batch: Batch) -> tuple[list[Columns], list[Columns]]:
    shards = [read_tokens(shard.tokens) for shard in batch.shards]
    vocabulary = load_vocabulary(job.folder)
    all_ids = vocabulary.ids(pa.concat_tables(shard.forms for shard in shards))
    ids_by_shard = np.split(all_ids, np.cumsum([len(shard.forms) for shard in shards])[:-1])
    separator = " " if job.settings.tokenizer == "whitespace" else ""
    tables: dict[str, list[Columns]] = {"counted": [], "held_out": []}
    for shard, tokens, ids in zip(batch.shards, shards, ids_by_shard, strict=True):
        table = read_table(shard.sentences, ["title", "text"])
        surfaces = tokens.forms["surface"].combine_chunks()
        form_lengths = np.asarray(pc.utf8_length(surfaces), np.int32) + len(separator)
        texts = table["text"]
        if separator or batch.source in job.settings.annotated_sources:  # with spaces or readings
            spelled = surfaces.take(tokens.sentences.values)
            texts = pc.binary_join(
                pa.ListArray.from_arrays(tokens.sentences.offsets, spelled), separator
            )
        for name, found in tables.items():
            chosen = shard.chosen(name)
            sentences = tokens.sentences.filter(chosen)
            forms, offsets = np.asarray(sentences.flatten()), sentences.offsets
            lengths = form_lengths.take(forms)
            lengths[np.asarray(offsets)[:-1]] -= len(separator)
            words = ids.take(forms)
            if name == "counted" and (is_dropped := words == UNKNOWN_ID).any():
                words[is_dropped] = vocabulary.ids(pa.Table.from_pylist([RARE]))
            in_sentences = partial(pa.ListArray.from_arrays, offsets)
            found.append(
                {
                    "source": pa.repeat(batch.source, len(sentences)),
                    "title": table["title"].filter(chosen),
                    "held_out": pa.repeat(name == "held_out", len(sentences)),
                    "text": texts.filter(chosen),
                    "word_ids": in_sentences(words),
                    "lengths": in_sentences(lengths),
                }
            )
    return tables["counted"], tables["held_out"]
