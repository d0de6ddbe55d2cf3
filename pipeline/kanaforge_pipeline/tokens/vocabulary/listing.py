"""Token shards to the `vocabulary` and `classes` tables.

Each batch counts its forms, and deals them into groups by a hash of the word. Each group is added
up. Only the distinct words, of which a model holds a limited number, meet in one task.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.arrays import gather_row_groups, split_rows, write_row_groups
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_pipeline.storage.parquet import (
    WrittenFile,
    columns_of,
    count_columns,
    read_table,
    write_table,
)
from kanaforge_pipeline.tokens.batches import Batch
from kanaforge_pipeline.tokens.shards import read_tokens
from kanaforge_pipeline.tokens.vocabulary.classes import assign_classes
from kanaforge_pipeline.tokens.vocabulary.words import RARE, Vocabulary
from kanaforge_schemas.tables import CLASSES, VOCABULARY
from kanaforge_schemas.words import EOS, MAX_VOCABULARY

BATCHES_FOR_EACH_GROUP = 12

_FORM = ["word", "pos", "reading", "lemma", "source"]
_BY_SPELLING = [("word", "ascending"), ("pos", "ascending")]


@dataclass(frozen=True)
class BatchForms:
    batch: Batch
    path: str
    """Each form's count, by group."""
    sentences: int


@dataclass(frozen=True)
class FormGroup:
    number: int
    paths: tuple[str, ...]


@dataclass(frozen=True, order=True)
class GroupWords:
    number: int
    forms: str
    words: str
    """Parquet: `word`, `pos`, `lemma` and the count columns."""


@dataclass(frozen=True)
class ListedWords:
    """The vocabulary has been written: `load_vocabulary` finds it in the job's folder."""

    files: tuple[WrittenFile, ...]
    forms: tuple[str, ...]
    """Parquet files of how often each word had each reading, by source. No word is in two."""
    tokens: int
    """How many were counted, without `<eos>`."""


def count_forms(job: Job, batch: Batch) -> BatchForms:
    tables, sentences = [], 0
    source = job.settings.source_names.index(batch.source)
    for shard in batch.shards:
        tokens, counted = read_tokens(shard.tokens), shard.chosen("counted")
        counts = tokens.form_counts(counted)
        table = tokens.forms.append_column("source", [np.full(len(counts), source)])
        tables.append(table.append_column("count", [counts]).filter(counts > 0))
        sentences += counted.true_count
    forms = _add_up(pa.concat_tables(tables))
    hashes = np.fromiter(map(zlib.crc32, forms["word"].cast(pa.binary()).to_pylist()), np.uint32)
    path, groups = job.scratch_file(f"forms/batch-{batch.number}.arrow"), _group_count(batch)
    write_row_groups(path, split_rows(forms, hashes % groups, groups))
    return BatchForms(batch, path, sentences)


def list_groups(job: Job, counted: list[BatchForms]) -> list[FormGroup]:
    paths = tuple(each.path for each in sorted(counted, key=lambda each: each.batch.number))
    return [FormGroup(number, paths) for number in range(_group_count(counted[0].batch))]


def add_up_group(job: Job, group: FormGroup) -> GroupWords:
    forms = _add_up(pa.Table.from_batches(gather_row_groups(group.paths, group.number)))
    words = forms.group_by(["word", "pos"], use_threads=False).aggregate([("lemma", "max")])
    words = words.rename_columns({"lemma_max": "lemma"}).select(["word", "pos", "lemma"])
    counts = np.zeros((len(job.settings.source_names), len(words)), np.int64)
    places = (np.asarray(forms["source"]), Vocabulary(words).ids(forms))
    np.add.at(counts, places, np.asarray(forms["count"]))
    for name, column in count_columns(job.settings.source_names, counts).items():
        words = words.append_column(name, [column])
    found = GroupWords(
        group.number,
        *(job.scratch_file(f"{kind}/group-{group.number}.parquet") for kind in ("forms", "words")),
    )
    write_cached(found.forms, forms)
    write_cached(found.words, words)
    return found


def number_words(job: Job, counted: list[BatchForms], groups: list[GroupWords]) -> ListedWords:
    sources = job.settings.source_names
    words = None
    for group in sorted(groups):
        table = read_table(group.words)
        words = _within_limit(table if words is None else pa.concat_tables([words, table]))
    assert words is not None
    sentences = {
        f"count_{name}": sum(each.sentences for each in counted if each.batch.source == name)
        for name in sources
    }
    eos = {"word": EOS, "pos": "", "lemma": "", "count": sum(sentences.values()), **sentences}
    words = pa.concat_tables(
        [pa.Table.from_pylist([eos], words.schema), words.sort_by(_BY_SPELLING)]
    )
    counts = np.stack([words[name] for name in sentences])
    classes, class_ids = assign_classes(words, counts)
    columns = {**columns_of(words), "id": np.arange(len(words)), "class_id": class_ids}
    written = (
        write_table(job.folder, VOCABULARY, columns, sources=sources),
        write_table(job.folder, CLASSES, columns_of(classes)),
    )
    tokens = int(counts[:, 1:].sum())
    return ListedWords(written, tuple(group.forms for group in sorted(groups)), tokens)


def _within_limit(words: pa.Table) -> pa.Table:
    """If there are too many beside `<eos>`, the rarest become the one word `RARE`."""
    if len(words) < MAX_VOCABULARY:
        return words
    is_rare = pc.and_(*(pc.equal(words[name], value) for name, value in RARE.items()))
    ranked = words.filter(pc.invert(is_rare)).sort_by([("count", "descending"), *_BY_SPELLING])
    dropped = pa.concat_tables([words.filter(is_rare), ranked[MAX_VOCABULARY - 2 :]])
    sums = {name: pc.sum(dropped[name]).as_py() for name in words.column_names[3:]}
    rare = pa.Table.from_pylist([{**RARE, "lemma": "", **sums}], words.schema)
    return pa.concat_tables([ranked[: MAX_VOCABULARY - 2], rare])


def _group_count(batch: Batch) -> int:
    return -(-batch.of // BATCHES_FOR_EACH_GROUP)


def _add_up(forms: pa.Table) -> pa.Table:
    total = forms.group_by(_FORM, use_threads=False).aggregate([("count", "sum")])
    return total.rename_columns({"count_sum": "count"}).select([*_FORM, "count"])
