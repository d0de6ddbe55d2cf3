"""The text on which both models are judged, and how much of it each of them knows.

It is a sample of the current model's held-out sentences. Either model may have counted some of
them: the current one as a copy in another document, the new one because it holds out others.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge_pipeline.release.gate.models import StoredModel
from kanaforge_pipeline.tokens import sudachi, whitespace
from kanaforge_schemas.tables import COUNTS, SENTENCES
from kanaforge_schemas.words import EOS

SAMPLE_SENTENCES = 3000
MIN_SENTENCES_PER_SOURCE = 300
"""Each source gets an equal part of the sample, so that a large one hides no small one."""
MIN_HELD_OUT_SENTENCES = 30
"""Of a source with fewer, the sample is drawn from all sentences."""

_FILES_AT_ONCE = 2


@dataclass(frozen=True)
class CommonText:
    sentences: list[str]
    sources: list[str]
    """Of each sentence."""
    counted_sources: frozenset[str]
    """Those of which the current model holds out so little that its counted sentences serve."""


def draw_common_text(current: StoredModel, sources: Sequence[str]) -> CommonText:
    """From the named sources: the loss of a source is another check's matter."""
    held_out: dict[str, list[str]] = defaultdict(list)
    counted: dict[str, list[str]] = defaultdict(list)
    for rows in _each_file(
        current, current.paths(SENTENCES), ["source", "held_out", "text"], _thinned
    ):
        for source, is_held_out, texts in rows:
            (held_out if is_held_out else counted)[source] += texts
    chosen = {*held_out, *counted} & {*sources} or {*held_out, *counted}
    scarce = frozenset(each for each in chosen if len(held_out[each]) < MIN_HELD_OUT_SENTENCES)
    quota = max(MIN_SENTENCES_PER_SOURCE, SAMPLE_SENTENCES // max(len(chosen), 1))
    source_of: dict[str, str] = {}
    for source in sorted(chosen):
        texts = sorted({*held_out[source], *(counted[source] if source in scarce else ())})
        source_of |= dict.fromkeys(random.Random(0).sample(texts, min(quota, len(texts))), source)
    return CommonText(list(source_of), list(source_of.values()), scarce)


def times_counted(model: StoredModel, sentences: Sequence[str]) -> NDArray[np.int64]:
    """How often the model has counted each sentence."""
    wanted = pa.array(sentences, pa.string())

    def count(rows: pa.Table) -> NDArray[np.int64]:
        found = pc.index_in(rows["text"], value_set=wanted).filter(pc.invert(rows["held_out"]))
        return np.bincount(found.drop_null().to_numpy(), minlength=len(wanted))

    parts = _each_file(model, model.paths(SENTENCES), ["held_out", "text"], count)
    return sum(parts, np.zeros(len(wanted), np.int64))


def unknown_bigrams(
    model: StoredModel, sentences: Sequence[str], times: NDArray[np.int64], order: int = 2
) -> list[tuple[int, int]]:
    """For each sentence, its unknown bigram tokens and all of them, by spelling.

    What the sentence itself has added to the counts is taken off, given `times_counted`. With
    `order` 1, words stand in for bigrams.
    """
    tokenize = sudachi.tokenize if model.tokenizer == "sudachi" else whitespace.tokenize
    tokenized = tokenize(sentences)
    words = [tokenized.forms[number].word for number in tokenized.tokens]
    split = [words[start:end] for start, end in pairwise(tokenized.offsets)]
    bigrams = [
        Counter(map("\t".join, pairwise([EOS, *each, EOS])) if order == 2 else each)
        for each in split
    ]
    counts = _counts(model, list({bigram for each in bigrams for bigram in each}), order)
    return [
        (sum(n for bigram, n in own.items() if counts[bigram] <= n * repeats), own.total())
        for own, repeats in zip(bigrams, times.tolist(), strict=True)
    ]


def _counts(model: StoredModel, ngrams: list[str], order: int) -> dict[str, float]:
    wanted, words = pa.array(ngrams, pa.string()), ["w1", "w2"][:order]

    def count(rows: pa.Table) -> NDArray[np.float64]:
        keys = pc.binary_join_element_wise(*rows.select(words).columns, "\t")
        found = pc.index_in(keys, value_set=wanted)
        counts = rows["count"].filter(found.is_valid()).to_numpy()
        return np.bincount(found.drop_null().to_numpy(), counts, len(wanted)).astype(np.float64)

    parts = _each_file(model, model.paths(COUNTS[order]), [*words, "count"], count)
    return dict(zip(ngrams, sum(parts, np.zeros(len(wanted))).tolist(), strict=True))


def _thinned(rows: pa.Table) -> list[tuple[str, bool, list[str]]]:
    """By source and by `held_out`, evenly spaced sentences: no more than a sample can use."""
    thinned = []
    for group in rows.group_by(["source", "held_out"], use_threads=False).aggregate([]).to_pylist():
        source, held_out = group["source"], group["held_out"]
        mask = pc.and_(pc.equal(rows["source"], source), pc.equal(rows["held_out"], held_out))
        places = np.flatnonzero(mask.to_numpy())
        most = SAMPLE_SENTENCES if held_out else MIN_SENTENCES_PER_SOURCE
        texts = rows["text"].take(places[:: -(-len(places) // most)]).to_pylist()
        thinned.append((source, held_out, texts))
    return thinned


def _each_file[T](
    model: StoredModel, paths: Sequence[str], columns: Sequence[str], work: Callable[[pa.Table], T]
) -> Iterator[T]:
    with ThreadPoolExecutor(_FILES_AT_ONCE) as threads:
        yield from threads.map(lambda path: work(model.read(path, columns)), paths)
