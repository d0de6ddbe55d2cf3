"""Kneser-Ney models of a sample's characters and of its word classes.

They see what the word n-grams miss: kanji that go together across word boundaries or inside a
new compound, and the grammar around a rare word.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.index.format import CHARACTER_CODES
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.levels import prune
from kanaforge_pipeline.ngrams.counting.tally import Ids, Tally
from kanaforge_pipeline.ngrams.estimating.kneser_ney import (
    Estimate,
    estimate_discounts,
    interpolate,
)
from kanaforge_pipeline.ngrams.estimating.tables import cost_columns
from kanaforge_pipeline.reranking.sample import SampledBatch, sample_sentences
from kanaforge_pipeline.storage.parquet import WrittenFile, write_table
from kanaforge_pipeline.tokens.vocabulary.words import Vocabulary, load_vocabulary
from kanaforge_schemas.reranking_tables import CHARACTER_COSTS, CLASS_SEQUENCE_COSTS
from kanaforge_schemas.table import Table
from kanaforge_schemas.words import EOS_ID, MAX_ORDER

SAMPLE_TOKENS = 20_000_000
CHARACTER_MIN_COUNTS = (1, 2, 4, 6)
CLASS_MIN_COUNTS = (1, 1, 2)
_SYMBOL_BITS = 16

Spell = Callable[[Vocabulary], pa.ListArray]


def write_character_model(job: Job, sample: list[SampledBatch]) -> list[WrittenFile]:
    return write_model(job, sample, _as_characters, CHARACTER_COSTS, CHARACTER_MIN_COUNTS)


def write_class_model(job: Job, sample: list[SampledBatch]) -> list[WrittenFile]:
    return write_model(job, sample, _as_classes, CLASS_SEQUENCE_COSTS, CLASS_MIN_COUNTS)


def write_model(
    job: Job,
    sample: list[SampledBatch],
    spell: Spell,
    tables: dict[int, Table],
    min_counts: tuple[int, ...],
) -> list[WrittenFile]:
    sentences = sample_sentences(job, sample, SAMPLE_TOKENS)
    words = spell(load_vocabulary(job.folder)).take(sentences.flatten())
    symbols = pa.ListArray.from_arrays(words.offsets.take(sentences.offsets), words.values)
    if not len(symbols):  # one sentence of nothing, so that the tables still hold a distribution
        symbols = pa.array([[1]], symbols.type)
    return [
        write_table(job.folder, table, cost_columns(estimate))
        for table, estimate in zip(
            tables.values(), estimate_model(symbols, min_counts), strict=True
        )
    ]


def estimate_model(sentences: pa.ListArray, min_counts: tuple[int, ...]) -> Iterator[Estimate]:
    """Each order in turn, from 1 up."""
    order = len(min_counts)
    tallies = [_count(sentences, order)]
    while tallies[0].order > 1:
        tallies.insert(0, tallies[0].shortened())
    below = None
    for min_count in min_counts:
        tally = tallies.pop(0).within_sentences()
        adjusted = tally.adjusted_counts(order)
        discounts = estimate_discounts(np.bincount(adjusted.clip(max=5), minlength=5)[1:5])
        level = prune(tally, adjusted, tally.count.astype(np.int32), min_count, sources=1)
        yield (below := interpolate(level, np.array([discounts]), np.ones(1), below))


def _count(sentences: pa.ListArray, order: int) -> Tally:
    """A whole n-gram of these small symbols fits one integer, which is the quickest to sort."""
    stream, positions = _pad_sentences(sentences)
    keys = np.zeros(len(positions), np.uint64)
    for back in (*range(1, order), 0):
        keys <<= _SYMBOL_BITS
        keys |= stream.take(positions - back).view(np.uint32)
    keys, counts = np.unique(keys, return_counts=True)
    word, *history = (
        (keys >> _SYMBOL_BITS * place).astype(np.uint16).astype(np.int32) for place in range(order)
    )
    return Tally(tuple(reversed(history)), word, np.zeros_like(word), counts, counts)


def _as_characters(vocabulary: Vocabulary) -> pa.ListArray:
    words = pc.replace_substring_regex(vocabulary.table["word"], r"^<[a-z0-9-]+>$", "\ufffd")
    codes = np.frombuffer("".join(words.to_pylist()).encode("utf-32-le"), "<i4")
    offsets = np.cumulative_sum(np.asarray(pc.utf8_length(words)), include_initial=True)
    return pa.ListArray.from_arrays(offsets.astype(np.int32), codes.clip(1, CHARACTER_CODES - 1))


def _as_classes(vocabulary: Vocabulary) -> pa.ListArray:
    classes = vocabulary.column("class_id").astype(np.int32)
    return pa.ListArray.from_arrays(np.arange(len(classes) + 1, dtype=np.int32), classes)


def _pad_sentences(sentences: pa.ListArray) -> tuple[Ids, Ids]:
    """All words with three `<eos>` around each sentence, and the positions that are predicted."""
    gap = MAX_ORDER - 1
    ends = np.asarray(sentences.offsets)
    stream = np.insert(np.asarray(sentences.flatten()), np.repeat(ends, gap), EOS_ID)
    is_word = stream != EOS_ID
    return stream, np.flatnonzero(is_word[1:] | is_word[:-1]).astype(np.int32) + 1
