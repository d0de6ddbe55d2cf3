"""The skip-gram's tables, from two samples of the counted sentences.

Most of the training reads the large sources alone and is cached, so that a change to a small source
repeats only a short second part.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from kanaforge.index import slots
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.reranking.sample import sample_sentences
from kanaforge_pipeline.reranking.skip_gram import BLOCKS, join_blocks, train_block
from kanaforge_pipeline.reranking.training_words import TrainingText, training_text
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole, write_cached
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_batches
from kanaforge_pipeline.tokens.vocabulary.stage import forms_path
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary, tokens_by_source
from kanaforge_schemas.reranking_tables import EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS

SAMPLE_TOKENS = 45_000_000
READ_TOKENS = 70_000_000
"""Of the large sources, over all passes. It bounds the time that a block takes."""
MAX_PASSES = 5
SMALL_SOURCES_SHARE = 0.06
MIN_TOKENS = 200_000
"""With less text than this, vectors would be noise, and there are none."""
REPLAY_TOKENS = 8_000_000
"""Of the large sources, to be read again among the small ones, so that they are not forgotten."""
SMALL_SOURCE_PASSES = 2


def plan(state: BuildState) -> list[Task]:
    return [partial(train, state.job, state.counted_files, block) for block in range(BLOCKS)]


def collect(state: BuildState, results: list[list[str]]) -> BuildState:
    written = write_embeddings(state.job.folder, results)
    cached = (path for paths in results for path in paths)
    return replace(
        state, written=(*state.written, *written), cache_files=(*state.cache_files, *cached)
    )


def train(job: Job, sentence_files: Sequence[str], block: int) -> list[str]:
    """Gives the cache files of a block's two parts; none if the corpus is too small for vectors."""
    tokens = tokens_by_source(job)
    if job.settings.tokenizer != "sudachi" or sum(tokens.values()) < MIN_TOKENS:
        return []
    by_size = sorted(tokens, key=lambda name: (tokens[name], name))
    running = np.cumsum([tokens[name] for name in by_size])
    small = by_size[: np.count_nonzero(running <= SMALL_SOURCES_SHARE * running[-1])]
    large = by_size[len(small) :]

    sample = sample_sentences(job, sentence_files, SAMPLE_TOKENS, large)
    text = _as_text(job, sample, large)
    passes = min(READ_TOKENS / len(text.sentences.values), MAX_PASSES)
    first = _cached_block(job.cache, text, passes, block, None)
    if not small:
        return [first]

    others = sample_sentences(job, sentence_files, REPLAY_TOKENS, small)
    text = _as_text(job, pa.concat_arrays([sample, others]), by_size)
    replayed = int(len(sample) * min(REPLAY_TOKENS / len(sample.values), 1))
    parts = [text.sentences[:replayed], *[text.sentences[len(sample) :]] * SMALL_SOURCE_PASSES]
    text = replace(text, sentences=pa.concat_arrays(parts))
    return [first, _cached_block(job.cache, text, 1, block, first)]


def write_embeddings(folder: str, trained: Sequence[Sequence[str]]) -> list[WrittenFile]:
    """`trained` has what `train` gave for each block, in order."""
    blocks = [read_table(paths[-1]) for paths in trained if paths]
    columns = join_blocks(blocks) if blocks else {}
    return [
        write_batches(folder, table, [columns[table]] if columns else [])
        for table in (EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS)
    ]


def _as_text(job: Job, sentences: pa.ListArray, sources: Sequence[str]) -> TrainingText:
    """Each word has the reading that is commonest in these sources."""
    vocabulary, forms = load_vocabulary(job.folder), read_table(forms_path(job))
    numbers = pa.array([job.settings.source_names.index(name) for name in sources])
    forms = forms.filter(pc.is_in(forms["source"], numbers))
    forms = forms.group_by(["word", "pos", "reading"]).aggregate([("count", "sum")])
    forms = forms.sort_by([("count_sum", "descending"), ("reading", "ascending")])
    rows = pc.index_in(np.arange(len(vocabulary), dtype=np.int32), pa.array(vocabulary.ids(forms)))
    return training_text(vocabulary.table, forms["reading"].take(rows).fill_null(""), sentences)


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
