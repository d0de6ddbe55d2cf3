"""Token shards to the `sentences` table, and to 4-gram rows grouped by partition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.partitions import Partitioning
from kanaforge_pipeline.ngrams.counting.tally import Ids, Tally, tally
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState, Shard
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import Arrays, read_group, write_groups
from kanaforge_pipeline.storage.parquet import (
    Columns,
    WrittenFile,
    read_table,
    write_batches,
)
from kanaforge_pipeline.tokens.shards import read_selection, read_shard
from kanaforge_pipeline.tokens.vocabulary.batches import batch_shards
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.tables import SENTENCES
from kanaforge_schemas.words import EOS_ID, MAX_ORDER

_SENTENCES_IN_ROW_GROUP = 1 << 13


def partitioning(job: Job) -> Partitioning:
    return Partitioning.balance(load_vocabulary(job.folder).column("count"))


def plan(state: BuildState) -> list[Task]:
    partitions = partitioning(state.job)
    return [
        partial(shuffle_batch, state.job, batch, number, partitions)
        for number, batch in enumerate(batch_shards(state))
    ]


def collect(state: BuildState, results: list[tuple[WrittenFile, WrittenFile | None]]) -> BuildState:
    counted = tuple(file for file, _ in results)
    held_out = tuple(file for _, file in results if file)
    return replace(
        state,
        written=state.written + counted + held_out,
        counted_files=tuple(file.path for file in counted),
        held_out_files=tuple(file.path for file in held_out),
    )


def shuffle_batch(
    job: Job, batch: Sequence[Shard], number: int, partitions: Partitioning
) -> tuple[WrittenFile, WrittenFile | None]:
    """Gives the file of counted sentences, and that of the held-out ones if there are any."""
    counted, held_out = _read_sentences(job, batch)
    sentences = pa.concat_arrays([columns["word_ids"] for columns in counted])
    write_groups(_rows_path(job, number), _rows_by_partition(sentences, partitions))
    write = partial(write_batches, job.folder, SENTENCES, row_group_rows=_SENTENCES_IN_ROW_GROUP)
    held_out = [columns for columns in held_out if len(columns["text"])]
    return write(counted, 2 * number), write(held_out, 2 * number + 1) if held_out else None


def read_partition(job: Job, batch_sources: Sequence[int], partition: int) -> Tally:
    """The 4-grams that all batches gave to one partition."""
    groups = [read_group(_rows_path(job, n), partition) for n in range(len(batch_sources))]
    word, *history = (np.concatenate([group[name] for group in groups]) for name in groups[0])
    source = np.repeat(np.array(batch_sources, np.int32), [len(group["0"]) for group in groups])
    return tally(history, word, source)


def _read_sentences(job: Job, batch: Sequence[Shard]) -> tuple[list[Columns], list[Columns]]:
    shards = [read_shard(shard.tokens) for shard in batch]
    all_ids = load_vocabulary(job.folder).ids(pa.concat_tables(shard.forms for shard in shards))
    ids_by_shard = np.split(all_ids, np.cumsum([len(shard.forms) for shard in shards])[:-1])
    separator = " " if job.settings.tokenizer == "whitespace" else ""
    tables: dict[str, list[Columns]] = {"counted": [], "held_out": []}
    for shard, tokens, ids in zip(batch, shards, ids_by_shard, strict=True):
        titles = read_table(shard.sentences, ["title"])["title"].cast(pa.string())
        surfaces = tokens.forms["surface"].combine_chunks()
        form_lengths = np.asarray(pc.utf8_length(surfaces)) + len(separator)
        for name, found in tables.items():
            chosen = read_selection(shard, name)
            sentences = tokens.sentences.filter(chosen)
            forms, offsets = np.asarray(sentences.flatten()), sentences.offsets
            lengths = form_lengths.take(forms)
            lengths[np.asarray(offsets)[:-1]] -= len(separator)
            in_sentences = partial(pa.ListArray.from_arrays, offsets)
            found.append(
                {
                    "source": pa.repeat(shard.source, len(sentences)),
                    "title": titles.filter(chosen),
                    "held_out": pa.repeat(name == "held_out", len(sentences)),
                    "text": pc.binary_join(in_sentences(surfaces.take(forms)), separator),
                    "word_ids": in_sentences(ids.take(forms)),
                    "lengths": in_sentences(lengths),
                }
            )
    return tables["counted"], tables["held_out"]


def _rows_by_partition(sentences: pa.ListArray, partitions: Partitioning) -> Iterator[Arrays]:
    """Column "0" is the word, "1" the one before it, and so on."""
    stream, positions = pad_sentences(sentences)
    word, last, before_last = (stream.take(positions - back) for back in range(3))
    assigned = partitions.assign(before_last, last, word)
    positions = positions.take(np.argsort(assigned, kind="stable"))
    columns = [stream.take(positions - back) for back in range(MAX_ORDER)]
    bounds = np.append(0, np.cumsum(np.bincount(assigned, minlength=partitions.count)))
    for start, end in pairwise(bounds):
        yield {str(back): column[start:end] for back, column in enumerate(columns)}


def pad_sentences(sentences: pa.ListArray) -> tuple[Ids, Ids]:
    """All words with three `<eos>` around each sentence, and the positions that are predicted."""
    gap = MAX_ORDER - 1
    ends = np.asarray(sentences.offsets)
    stream = np.insert(np.asarray(sentences.flatten()), np.repeat(ends, gap), EOS_ID)
    is_word = stream != EOS_ID
    return stream, np.flatnonzero(is_word[1:] | is_word[:-1]).astype(np.int32) + 1


def _rows_path(job: Job, batch: int) -> str:
    return files.join(job.scratch, f"shuffle/{batch}.arrow")
