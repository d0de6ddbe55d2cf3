"""A sample of the counted sentences, chosen by hash, so that training on it takes bounded time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.estimating.parameters import KIND_WEIGHTS, MAX_ANNOTATED_WEIGHT
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary, tokens_by_source


def sample_sentences(
    job: Job, sentence_files: Sequence[str], max_tokens: int, sources: Sequence[str] | None = None
) -> pa.ListArray:
    """Their word ids, shuffled. Empty for the whitespace tokenizer, whose models do not convert."""
    chosen, keys = [pa.array([], pa.list_(pa.int32()))], [np.zeros(0)]
    if job.settings.tokenizer != "sudachi":
        return chosen[0]
    rates = _rates(job, max_tokens, job.settings.source_names if sources is None else sources)
    # By spelling, so that a source's sample does not depend on the other sources' words.
    words = load_vocabulary(job.folder).table["word"].cast(pa.binary()).to_pylist()
    word_hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, words), np.uint64)
    for path in sentence_files:
        table = read_table(files.join(job.folder, path), ["source", "word_ids"])
        if len(table) and (rate := rates.get(table["source"][0].as_py())):
            sentences = table["word_ids"].combine_chunks()
            sums = np.cumulative_sum(word_hashes.take(sentences.flatten()), include_initial=True)
            key = np.diff(sums[sentences.offsets]) / 2.0**64 / rate
            chosen.append(sentences.filter(key < 1).cast(chosen[0].type))
            keys.append(key[key < 1])
    return pa.concat_arrays(chosen).take(np.argsort(np.concatenate(keys), kind="stable"))


def sample_content_words(
    job: Job, sentence_files: Sequence[str], max_tokens: int, sources: Sequence[str] | None = None
) -> tuple[pa.Array, pa.ListArray]:
    """The lemmas, and each sentence of a sample as the numbers of its content words' lemmas."""
    lemmas = load_vocabulary(job.folder).table["lemma"].combine_chunks().dictionary_encode()
    sentences = sample_sentences(job, sentence_files, max_tokens, sources)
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
