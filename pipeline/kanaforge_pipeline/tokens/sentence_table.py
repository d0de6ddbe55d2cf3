"""Writes a batch's files of the `sentences` table."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import Columns, WrittenFile, read_table, write_batches
from kanaforge_pipeline.tokens.batches import Batch
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.tokens.vocabulary.word_ids import NumberedShard, number_shards
from kanaforge_schemas.tables import SENTENCES

_SENTENCES_IN_ROW_GROUP = 1 << 13


@dataclass(frozen=True)
class WrittenSentences:
    number: int
    """Of the batch."""
    source: str
    counted: WrittenFile
    held_out: WrittenFile | None

    @property
    def files(self) -> tuple[WrittenFile, ...]:
        return (self.counted, self.held_out) if self.held_out else (self.counted,)


def await_words(job: Job, batches: list[Batch], _words: ListedWords) -> list[Batch]:
    return sorted(batches, key=lambda batch: batch.number)


def write_sentences(job: Job, batch: Batch) -> WrittenSentences:
    shards = [_columns(job, batch.source, shard) for shard in number_shards(job, batch)]
    write = partial(write_batches, job.folder, SENTENCES, row_group_rows=_SENTENCES_IN_ROW_GROUP)
    counted = write([shard["counted"] for shard in shards], 2 * batch.number)
    held_out = [shard["held_out"] for shard in shards if len(shard["held_out"]["text"])]
    written = write(held_out, 2 * batch.number + 1) if held_out else None
    return WrittenSentences(batch.number, batch.source, counted, written)


def _columns(job: Job, source: str, shard: NumberedShard) -> dict[str, Columns]:
    """Of the sentences that are `counted`, and of those `held_out`."""
    table, tokens = read_table(shard.files.sentences, ["title", "text"]), shard.tokens
    separator = " " if job.settings.tokenizer == "whitespace" else ""
    surfaces = tokens.forms["surface"].combine_chunks()
    form_lengths = np.asarray(pc.utf8_length(surfaces), np.int32) + len(separator)
    texts = table["text"]
    if separator or source in job.settings.annotated_sources:  # with spaces or readings
        spelled = surfaces.take(tokens.sentences.values)
        lists = pa.ListArray.from_arrays(tokens.sentences.offsets, spelled)
        texts = pc.binary_join(lists, separator)

    def of(fate: str) -> Columns:
        chosen = shard.files.chosen(fate)
        forms = tokens.sentences.filter(chosen)
        lengths = form_lengths.take(np.asarray(forms.flatten()))
        lengths[np.asarray(forms.offsets)[:-1]] -= len(separator)
        return {
            "source": pa.repeat(source, len(forms)),
            "title": table["title"].filter(chosen),
            "held_out": pa.repeat(fate == "held_out", len(forms)),
            "text": texts.filter(chosen),
            "word_ids": shard.word_ids(forms, fate),
            "lengths": pa.ListArray.from_arrays(forms.offsets, lengths),
        }

    return {fate: of(fate) for fate in ("counted", "held_out")}
