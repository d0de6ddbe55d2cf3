"""The skip-gram's tables, from two samples of the counted sentences.

Most of the training reads the large sources alone and is cached, so that a change to a small source
repeats only a short second part.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from kanaforge.index import slots
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.reranking.sample import (
    SampledBatch,
    sample_sentences,
    small_and_large_sources,
)
from kanaforge_pipeline.reranking.skip_gram import BLOCKS, join_blocks, train_block
from kanaforge_pipeline.reranking.training_words import TrainingText, training_text
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole, write_cached
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_batches
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary, tokens_by_source
from kanaforge_schemas.reranking_tables import EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS

SAMPLE_TOKENS = 45_000_000
READ_TOKENS = 70_000_000
"""Of the large sources, over all passes. It bounds the time that a block takes."""
MAX_PASSES = 5
MIN_TOKENS = 200_000
"""With less text than this, vectors would be noise, and there are none."""
REPLAY_TOKENS = 8_000_000
"""Of the large sources, to be read again among the small ones, so that they are not forgotten."""
SMALL_SOURCE_PASSES = 2


@dataclass(frozen=True)
class Block:
    """Some of the vectors' dimensions, which are trained apart from the others."""

    number: int
    sample: list[SampledBatch]
    words: ListedWords


@dataclass(frozen=True, order=True)
class TrainedBlock:
    number: int
    cache_files: tuple[str, ...]
    """The result of each part of the training."""


def list_blocks(job: Job, sample: list[SampledBatch], words: ListedWords) -> list[Block]:
    """None if the corpus is too small for vectors."""
    if job.settings.tokenizer != "sudachi" or sum(tokens_by_source(job).values()) < MIN_TOKENS:
        return []
    return [Block(number, sorted(sample), words) for number in range(BLOCKS)]


def train(job: Job, block: Block) -> TrainedBlock:
    small, large = small_and_large_sources(job)
    sample = sample_sentences(job, block.sample, SAMPLE_TOKENS, large)
    text = _as_text(job, block.words, sample, large)
    passes = min(READ_TOKENS / len(text.sentences.values), MAX_PASSES)
    first = _cached_block(job.cache, text, passes, block.number, None)
    if not small:
        return TrainedBlock(block.number, (first,))

    others = sample_sentences(job, block.sample, REPLAY_TOKENS, small)
    text = _as_text(job, block.words, pa.concat_arrays([sample, others]), small + large)
    replayed = int(len(sample) * min(REPLAY_TOKENS / len(sample.values), 1))
    parts = [text.sentences[:replayed], *[text.sentences[len(sample) :]] * SMALL_SOURCE_PASSES]
    text = replace(text, sentences=pa.concat_arrays(parts))
    second = _cached_block(job.cache, text, 1, block.number, first)
    return TrainedBlock(block.number, (first, second))


def write_embeddings(
    job: Job, _words: ListedWords, trained: list[TrainedBlock]
) -> list[WrittenFile]:
    blocks = [read_table(block.cache_files[-1]) for block in sorted(trained)]
    columns = join_blocks(blocks) if blocks else {}
    return [
        write_batches(job.folder, table, [columns[table]] if columns else [])
        for table in (EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS)
    ]


def _as_text(
    job: Job, words: ListedWords, sentences: pa.ListArray, sources: Sequence[str]
) -> TrainingText:
    """Each word has its commonest reading in these sources, and that reading's lemma."""
    vocabulary = load_vocabulary(job.folder)
    is_wanted = pc.field("source").isin([job.settings.source_names.index(name) for name in sources])
    forms = pa.concat_tables(
        part.filter(is_wanted)
        .group_by(["word", "pos", "reading"])
        .aggregate([("count", "sum"), ("lemma", "max")])
        for part in map(read_table, words.forms)
    )
    forms = forms.sort_by([("count_sum", "descending"), ("reading", "ascending")])
    rows = pc.index_in(np.arange(len(vocabulary), dtype=np.int32), pa.array(vocabulary.ids(forms)))
    lemmas, readings = (forms[name].take(rows).fill_null("") for name in ("lemma_max", "reading"))
    described = vocabulary.table.select(["word", "pos"]).append_column("lemma", lemmas)
    return training_text(described, readings, sentences)


def _cached_block(
    cache_folder: str, text: TrainingText, passes: float, block: int, start: str | None
) -> str:
    """The file is named by the very text that it was trained on."""
    digest = xxhash.xxh3_128(_code() + repr((passes, block, Path(start or "").name)).encode())
    for name in ("lemma", "pos", "reading"):
        digest.update("\t".join(text.words[name].to_pylist()).encode())
    for numbers in (text.words["count"], text.sentences.offsets, text.sentences.values):
        digest.update(np.asarray(numbers))
    path = files.join(cache_folder, f"tokens/{digest.hexdigest()}-vectors.parquet")
    if not is_whole(path):
        write_cached(path, train_block(text, passes, block, read_table(start) if start else None))
    return path


@cache
def _code() -> bytes:
    here = Path(__file__).parent
    names = ("skip_gram.py", "training_words.py", "trainer.py", "sizes.pxd")
    neighbours = Path(slots.__file__).parents[1] / "decoder/neighbours.py"
    paths = (*(here / name for name in names), Path(slots.__file__), neighbours)
    return b"".join(path.read_bytes() for path in paths)
