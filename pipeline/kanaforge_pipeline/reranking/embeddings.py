"""The `embeddings` table: skip-gram vectors of the content words of a sample.

Most of the training is on the large sources alone and is cached, so that a change to a small
source repeats only the last pass, which reads them all.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa
import xxhash

from kanaforge.index.lexicon import utf16
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.reranking import skip_gram
from kanaforge_pipeline.reranking.sample import sample_content_words
from kanaforge_pipeline.reranking.skip_gram import Vectors, vectors_of
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole, write_cached
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_batches
from kanaforge_pipeline.tokens.vocabulary.words import tokens_by_source
from kanaforge_schemas.reranking_tables import EMBEDDINGS

SAMPLE_TOKENS = 26_000_000
LARGE_SOURCE_SHARE = 0.08
MIN_WORDS = 100_000
"""With fewer content words than this, vectors would be noise, and there are none."""
MAX_WORDS = 56_000
MAX_KANJI = 9_000
# A word seen this often takes half of its vector from its kanji.
KANJI_PRIOR = 10


def plan(state: BuildState) -> list[Task]:
    return [partial(write_embeddings, state.job, state.counted_files)]


def collect(state: BuildState, results: list[tuple[WrittenFile, list[str]]]) -> BuildState:
    ((written, cached),) = results
    return replace(
        state, written=(*state.written, written), cache_files=(*state.cache_files, *cached)
    )


def write_embeddings(job: Job, sentence_files: Sequence[str]) -> tuple[WrittenFile, list[str]]:
    """Also gives the cache files that it used."""
    lemmas, sentences = sample_content_words(job, sentence_files, SAMPLE_TOKENS)
    numbers = np.asarray(sentences.flatten())
    if len(numbers) < MIN_WORDS or np.bincount(numbers).max() < skip_gram.MIN_COUNT:
        return write_batches(job.folder, EMBEDDINGS, []), []
    first_passes = _train_on_large_sources(job, sentence_files)
    trained = skip_gram.train(lemmas, sentences, 1, 0.06, read_table(first_passes))

    # The sum of word and context vectors brings words close that occur together, or alike.
    vectors = _centred(
        _centred(vectors_of(trained, "word")) + _centred(vectors_of(trained, "context"))
    )
    kanji, kanji_vectors, spelled = _kanji_vectors(trained["lemma"], vectors)
    counts = np.asarray(trained["count"])[:, None]
    vectors = _capped((counts * vectors + KANJI_PRIOR * spelled) / (counts + KANJI_PRIOR), 0.7)
    words = trained["lemma"][:MAX_WORDS].to_pylist()
    columns = {
        "lemma": words + kanji,
        "is_kanji": [False] * len(words) + [True] * len(kanji),
        "vector": skip_gram.as_lists(np.concatenate([vectors[:MAX_WORDS], kanji_vectors])),
    }
    return write_batches(job.folder, EMBEDDINGS, [columns]), [first_passes]


def _train_on_large_sources(job: Job, sentence_files: Sequence[str]) -> str:
    """Gives the cache file with the result, which is named by the very text it was trained on."""
    tokens = tokens_by_source(job)
    large = [name for name in tokens if tokens[name] >= LARGE_SOURCE_SHARE * sum(tokens.values())]
    lemmas, sentences = sample_content_words(job, sentence_files, SAMPLE_TOKENS * 3 // 4, large)
    digest = xxhash.xxh3_128(skip_gram.as_text(lemmas, sentences))
    for code in (__file__, skip_gram.__file__):
        digest.update(Path(code).read_bytes() + version("gensim").encode())
    path = files.join(job.cache, f"tokens/{digest.hexdigest()}-vectors.parquet")
    if not is_whole(path):
        write_cached(path, skip_gram.train(lemmas, sentences, 3, 0.07, None))
    return path


def _kanji_vectors(words: pa.Array, vectors: Vectors) -> tuple[list[str], Vectors, Vectors]:
    """The kanji, the mean vector of the words that have each, and each word's mean kanji."""
    from scipy.sparse import csr_array

    units, _, lengths = utf16(words)
    is_kanji = (units >= 0x3400) & (units < 0xA000)
    kanji, columns = np.unique(units[is_kanji], return_inverse=True)
    rows = np.repeat(np.arange(len(words)), lengths + 1)[is_kanji]
    has = csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(words), len(kanji)))
    # A mean of unit vectors is short, so it is doubled.
    kanji_vectors = _capped(2 * (has.T @ vectors) / (has.sum(axis=0) + 2)[:, None], 1)
    spelled = has @ kanji_vectors / np.maximum(has.sum(axis=1), 1)[:, None]
    kept = np.argsort(-has.sum(axis=0), kind="stable")[:MAX_KANJI]
    return [chr(code) for code in kanji[kept]], kanji_vectors[kept], spelled


def _centred(vectors: Vectors) -> Vectors:
    return _capped(vectors - vectors.mean(axis=0), 1e-9)


def _capped(vectors: Vectors, full_length: float) -> Vectors:
    """Divided by their length, or by `full_length` if they are shorter."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(full_length)
    return scaled
