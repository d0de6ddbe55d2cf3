"""A sample of the counted sentences, chosen by hash, so that training on it takes bounded time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.estimating.parameters import KIND_WEIGHTS, MAX_ANNOTATED_WEIGHT
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.arrays import read_row_group, write_row_groups
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary, tokens_by_source

MAX_TOKENS = 50_000_000
"""The most that any model is trained on."""
SMALL_SOURCES_SHARE = 0.06


@dataclass(frozen=True, order=True)
class SampledBatch:
    number: int
    source: str
    path: str
    """A file of `word_ids`, and each sentence's `draw` from 0 to 1."""


def sample_batch(job: Job, batch: WrittenSentences) -> SampledBatch:
    """Takes none for the whitespace tokenizer, whose models do not convert."""
    sentences = pa.array([], pa.list_(pa.int32()))
    if job.settings.tokenizer == "sudachi":
        table = read_table(files.join(job.folder, batch.counted.path), ["word_ids"])
        sentences = table["word_ids"].combine_chunks().cast(sentences.type)
    hashes = load_vocabulary(job.folder).spelling_hashes.take(sentences.flatten())
    draws = np.diff(np.cumulative_sum(hashes, include_initial=True)[sentences.offsets]) / 2.0**64
    small, large = small_and_large_sources(job)
    choices = (small + large, small, large)  # the sources that a model may ask for
    rate = max(_rates(job, MAX_TOKENS, sources).get(batch.source, 0) for sources in choices)
    rows = pa.record_batch({"word_ids": sentences, "draw": draws}).filter(draws < rate)
    write_row_groups(path := job.scratch_file(f"sample/{batch.number}.arrow"), [rows])
    return SampledBatch(batch.number, batch.source, path)


def small_and_large_sources(job: Job) -> tuple[list[str], list[str]]:
    tokens = tokens_by_source(job)
    by_size = sorted(tokens, key=lambda name: (tokens[name], name))
    running = np.cumsum([tokens[name] for name in by_size])
    small = np.count_nonzero(running <= SMALL_SOURCES_SHARE * running[-1])
    return by_size[:small], by_size[small:]


def sample_sentences(
    job: Job, sample: Sequence[SampledBatch], max_tokens: int, sources: Sequence[str] | None = None
) -> pa.ListArray:
    """A part of the sample, shuffled, as word ids."""
    rates = _rates(job, max_tokens, job.settings.source_names if sources is None else sources)
    chosen, keys = [pa.array([], pa.list_(pa.int32()))], [np.zeros(0)]
    for batch in sorted(sample):
        if rate := rates.get(batch.source):
            rows = read_row_group(batch.path)
            key = rows["draw"].to_numpy() / rate
            chosen.append(rows["word_ids"].filter(key < 1))
            keys.append(key[key < 1])
    return pa.concat_arrays(chosen).take(np.argsort(np.concatenate(keys), kind="stable"))


def sample_content_words(
    job: Job, sample: Sequence[SampledBatch], max_tokens: int, sources: Sequence[str] | None = None
) -> tuple[pa.Array, pa.ListArray]:
    """The lemmas, and each sentence of a sample as the numbers of its content words' lemmas."""
    lemmas = load_vocabulary(job.folder).table["lemma"].combine_chunks().dictionary_encode()
    sentences = sample_sentences(job, sample, max_tokens, sources)
    numbers = np.asarray(lemmas.indices).take(sentences.flatten())
    is_content = np.asarray(pc.not_equal(lemmas.dictionary, "")).take(numbers)
    offsets = np.cumulative_sum(is_content, dtype=np.int32, include_initial=True)[sentences.offsets]
    return lemmas.dictionary, pa.ListArray.from_arrays(offsets, numbers[is_content])


def _rates(job: Job, max_tokens: int, sources: Sequence[str]) -> dict[str, float]:
    """The share to take of each source: in proportion to its kind's weight, and at most all."""
    tokens = tokens_by_source(job)
    kinds = job.settings.source_kinds
    weights = {name: KIND_WEIGHTS.get(kinds[name], MAX_ANNOTATED_WEIGHT) for name in sources}
    rates: dict[str, float] = {}
    left = float(max_tokens)
    for name in sorted(weights, key=lambda name: (-weights[name], name)):
        wanted = sum(weights[other] * tokens[other] for other in weights if other not in rates)
        rates[name] = min(1.0, weights[name] * left / max(wanted, 1))
        left -= rates[name] * tokens[name]
    return rates
