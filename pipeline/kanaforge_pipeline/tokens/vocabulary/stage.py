"""Token shards to the `vocabulary` and `classes` tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState, Shard
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_pipeline.storage.parquet import columns_of, count_columns, read_table, write_table
from kanaforge_pipeline.tokens.shards import read_selection, read_shard
from kanaforge_pipeline.tokens.vocabulary.batches import batch_shards
from kanaforge_pipeline.tokens.vocabulary.classes import assign_classes
from kanaforge_pipeline.tokens.vocabulary.words import add_up_forms, list_words
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import CLASSES, VOCABULARY
from kanaforge_schemas.words import MAX_VOCABULARY


def forms_path(job: Job) -> str:
    """How often each word had each reading, by source."""
    return files.join(job.scratch, "forms.parquet")


def plan(state: BuildState) -> list[Task]:
    return [
        partial(
            count_forms,
            batch,
            state.sources.index(batch[0].source),
            files.join(state.job.scratch, f"forms/{number}.parquet"),
        )
        for number, batch in enumerate(batch_shards(state))
    ]


def count_forms(batch: Sequence[Shard], source: int, path: str) -> tuple[str, int, int]:
    """Write a batch's forms with their counts; give the path, the source and its sentences."""
    tables, sentences = [], 0
    for shard in batch:
        tokens, counted = read_shard(shard.tokens), read_selection(shard, "counted")
        counts = tokens.form_counts(counted)
        table = tokens.forms.append_column("source", [np.full(len(counts), source)])
        tables.append(table.append_column("count", [counts]).filter(counts > 0))
        sentences += counted.true_count
    write_cached(path, add_up_forms(tables))
    return path, source, sentences


def collect(state: BuildState, results: list[tuple[str, int, int]]) -> BuildState:
    sentences = [0] * len(state.sources)
    for _, source, count in results:
        sentences[source] += count
    if not any(sentences):
        raise InputError("no sentence is left to count: give more text, or a smaller --holdout")
    forms = add_up_forms(read_table(path) for path, _, _ in results)
    write_cached(forms_path(state.job), forms)

    words, counts = list_words(forms, sentences)
    if len(words) > MAX_VOCABULARY:
        raise InputError(
            f"the corpus has {len(words):,} distinct words; a model holds {MAX_VOCABULARY:,}"
        )
    classes, class_ids = assign_classes(words, counts)
    columns = {
        **columns_of(words),
        "id": np.arange(len(words)),
        "class_id": class_ids,
        **count_columns(state.sources, counts),
    }
    written = (
        write_table(state.job.folder, VOCABULARY, columns, sources=state.sources),
        write_table(state.job.folder, CLASSES, columns_of(classes)),
    )
    return replace(state, written=state.written + written)
