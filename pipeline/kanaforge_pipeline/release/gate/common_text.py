"""The text on which both models are judged, and how much of it each of them knows.

It is a sample of the current model's held-out sentences. Either model may have counted some of
them: the current one as a copy in another document, the new one because it holds out others.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.tables.ngram_set import NgramSet
from kanaforge.tables.row_groups import map_words
from kanaforge.tables.vocabulary import places_in
from kanaforge_pipeline.release.gate.models import THREADS
from kanaforge_pipeline.storage.stored_model import ModelFiles
from kanaforge_pipeline.tokens import sudachi, whitespace
from kanaforge_schemas.tables import COUNTS, SENTENCES
from kanaforge_schemas.words import EOS

SAMPLE_SENTENCES = 3000
MIN_SENTENCES_PER_SOURCE = 300
"""Each source gets an equal part of the sample, so that a large one hides no small one."""
MIN_HELD_OUT_SENTENCES = 30
"""Of a source with fewer, the sample is drawn from all sentences."""

Ngram = tuple[str, ...]


@dataclass(frozen=True)
class CommonText:
    sentences: list[str]
    sources: list[str]
    """Of each sentence."""
    counted_sources: frozenset[str]
    """Those of which the current model holds out so little that its counted sentences serve."""


def draw_common_text(current: ModelFiles, sources: Sequence[str]) -> CommonText:
    """From the named sources: the loss of a source is another check's matter."""
    # A file has sentences of one source, which are all counted or all held out.
    names: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for name in current.table_files(SENTENCES):
        if len(rows := current.read_file(name, ["source", "held_out"], encoded=["source"])):
            names[rows["source"][0].as_py(), rows["held_out"][0].as_py()].append(name)
    present = {source for source, _ in names}
    chosen = sorted(present & {*sources} or present)
    quota = max(MIN_SENTENCES_PER_SOURCE, SAMPLE_SENTENCES // max(len(chosen), 1))
    source_of: dict[str, str] = {}
    scarce = set()
    for source in chosen:
        texts = _evenly_spaced(current, names[source, True], SAMPLE_SENTENCES)
        if len(texts) < MIN_HELD_OUT_SENTENCES:
            scarce.add(source)
            texts += _evenly_spaced(current, names[source, False], MIN_SENTENCES_PER_SOURCE)
        texts = sorted(set(texts))
        source_of |= dict.fromkeys(random.Random(0).sample(texts, min(quota, len(texts))), source)
    return CommonText(list(source_of), list(source_of.values()), frozenset(scarce))


def times_counted(model: ModelFiles, sentences: Sequence[str]) -> NDArray[np.int64]:
    """How often the model has counted each sentence."""
    wanted = pa.array(sentences, pa.string())

    def count(name: str) -> NDArray[np.int64]:
        rows = model.read_file(name, ["held_out", "text"])
        found = pc.index_in(rows["text"], value_set=wanted).filter(pc.invert(rows["held_out"]))
        return np.bincount(found.drop_null().to_numpy(), minlength=len(wanted))

    return _add_up(count, model.table_files(SENTENCES))


def split_words(sentences: Sequence[str], tokenizer: str) -> list[list[str]]:
    """Each sentence as the spellings that are counted."""
    tokenized = (sudachi if tokenizer == "sudachi" else whitespace).tokenize(sentences)
    words = [tokenized.forms[number].word for number in tokenized.tokens]
    return [words[start:end] for start, end in pairwise(tokenized.offsets)]


def unknown_bigrams(
    model: ModelFiles, sentences: Sequence[list[str]], times: NDArray[np.int64], order: int = 2
) -> list[tuple[int, int]]:
    """For each sentence, its unknown bigram tokens and all of them, by spelling.

    What the sentence itself has added to the counts is taken off, given `times_counted`. With
    `order` 1, words stand in for bigrams.
    """
    bigrams = [
        Counter(pairwise([EOS, *words, EOS]) if order == 2 else zip(words, strict=True))
        for words in sentences
    ]
    counts = _counts(model, list({bigram for each in bigrams for bigram in each}), order)
    return [
        (sum(n for bigram, n in own.items() if counts[bigram] <= n * repeats), own.total())
        for own, repeats in zip(bigrams, times.tolist(), strict=True)
    ]


def _counts(model: ModelFiles, ngrams: list[Ngram], order: int) -> dict[Ngram, int]:
    columns = ["w1", "w2"][:order]
    numbers = {word: n for n, word in enumerate({word for ngram in ngrams for word in ngram})}
    spellings = pa.array(numbers, pa.string())
    wanted = NgramSet([np.array([numbers[each[i]] for each in ngrams], int) for i in range(order)])

    def count(name: str) -> NDArray[np.int64]:
        rows = model.read_file(name, [*columns, "count"], encoded=columns)
        if not len(rows):
            return np.zeros(len(ngrams), np.int64)
        words = [map_words(rows[each], partial(places_in, spellings)) for each in columns]
        *_, found = wanted.find(words)
        counts = rows["count"].to_numpy()[found.rows]
        return np.bincount(found.numbers, counts, len(ngrams)).astype(np.int64)

    totals = _add_up(count, model.table_files(COUNTS[order]))
    return dict(zip(ngrams, totals[wanted.numbers[-1]].tolist(), strict=True))


def _evenly_spaced(model: ModelFiles, names: Sequence[str], most: int) -> list[str]:
    """At most so many sentences of each file."""
    columns = (model.read_file(name, ["text"])["text"] for name in names)
    return [text for each in columns for text in each[:: math.ceil(len(each) / most)].to_pylist()]


def _add_up(count: Callable[[str], NDArray[np.int64]], names: Sequence[str]) -> NDArray[np.int64]:
    with ThreadPoolExecutor(THREADS) as threads:
        return reduce(np.add, threads.map(count, names))
