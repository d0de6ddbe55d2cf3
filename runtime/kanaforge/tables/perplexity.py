"""Cross-entropy and perplexity of text that the counts have not seen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from kanaforge.model.tables import ModelTables
from kanaforge.tables.counts import NgramCounts, check_alpha
from kanaforge.tables.kneser_ney import Floats, KneserNey
from kanaforge.tables.ngram_set import NgramSet
from kanaforge.tables.row_groups import Advance, RowGroup, map_words, row_groups, scan
from kanaforge.tables.vocabulary import Vocabulary, places_in
from kanaforge.tables.word_stream import Ids, Places, WordStream, flatten
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import COUNTS, SENTENCES
from kanaforge_schemas.words import UNKNOWN_ID

UNKNOWN_POLICY = (
    "Every word outside the vocabulary is one word, <unk>, which is added to V with count 0 and "
    "scored like any other. Each sentence's closing <eos> is scored too."
)


@dataclass(frozen=True)
class EncodedText:
    """Sentences as the two kinds of model see them. An unknown word is -1."""

    words: WordStream
    spellings: Ids
    """At the same places, numbers in `Vocabulary.spellings`."""


@dataclass(frozen=True)
class SmoothingResult:
    smoothing: str
    """`maximum-likelihood`, `additive` or `kneser-ney`."""
    order: int
    alpha: float | None
    cross_entropy_bits: float
    perplexity: float
    """Infinite if any position has zero probability or an unseen history."""
    zero_probabilities: int
    unseen_histories: int
    """Positions whose history has no distribution; only maximum likelihood has any."""


@dataclass(frozen=True)
class Perplexities:
    sentences: int
    words: int
    positions: int
    unknown_words: int
    unknown_word_rate: float
    unknown_word_policy: str
    vocabulary_size: int
    """|V|, with `<eos>` and `<unk>`."""
    scores: list[SmoothingResult]
    best: SmoothingResult
    best_additive: SmoothingResult | None


def encode_text(
    vocabulary: Vocabulary, sentences: Iterable[Sequence[tuple[str, str]]]
) -> EncodedText:
    """From sentences of (spelling, part of speech)."""
    numbers: dict[tuple[str, str], int] = {}
    encoded = (
        [numbers.setdefault(word, len(numbers)) for word in sentence] for sentence in sentences
    )
    tokens, offsets = flatten(pa.array(filter(None, encoded), pa.list_(pa.int32())))
    spellings = pa.array([spelling for spelling, _ in numbers], pa.string())
    ids = vocabulary.ids_of(spellings, pa.array([pos for _, pos in numbers], pa.string()))
    spelling_numbers = places_in(vocabulary.spellings, spellings)
    return EncodedText(
        WordStream(ids[tokens], offsets), WordStream(spelling_numbers[tokens], offsets).ids
    )


def held_out_text(tables: ModelTables, vocabulary: Vocabulary) -> EncodedText:
    def held_out(group: RowGroup) -> list[pa.ListArray]:
        wanted = group.read(["held_out"])["held_out"]
        if not wanted.to_numpy().any():
            return []
        return list(group.read(["word_ids"])["word_ids"].filter(wanted).chunks)

    chunks = [chunk for found in scan(row_groups(tables, SENTENCES), held_out) for chunk in found]
    if not chunks:
        raise InputError(f"the model at {tables.folder} has no held-out sentences: give a file")
    words = WordStream(*flatten(pa.chunked_array(chunks)))
    return EncodedText(
        words, np.append(vocabulary.spelling_numbers, np.int32(UNKNOWN_ID))[words.ids]
    )


def measure_perplexities(
    counts: NgramCounts,
    text: EncodedText,
    orders: Sequence[int],
    alphas: Sequence[float],
    advance: Advance | None = None,
) -> Perplexities:
    """Additive smoothing at each order and alpha, beside the model's Kneser-Ney."""
    for order in orders:
        counts.history_used((), order)
    for alpha in alphas:
        check_alpha(alpha)
    size = len(counts.vocabulary.spellings) + 1
    history_lengths = text.words.history_lengths()
    ngram_counts, history_counts = np.zeros((2, len(history_lengths)), np.int64)

    scores = []
    for order in range(1, max(orders) + 1):
        # Near the start of a sentence the history is shorter, and the lower order's counts stay.
        ends = np.flatnonzero(history_lengths >= order - 1) + 1
        columns = [text.spellings[ends - distance] for distance in reversed(range(order))]
        ngram_counts[ends - 1], history_counts[ends - 1] = _look_up(counts, columns, advance)
        if order in orders:
            scores += [_additive(order, a, ngram_counts, history_counts, size) for a in alphas]
    finite = [score for score in scores if math.isfinite(score.perplexity)]
    costs = KneserNey(counts.tables).costs(text.words, advance)
    scores.append(
        SmoothingResult("kneser-ney", counts.order, None, *_entropy_and_perplexity(costs), 0, 0)
    )

    sentences = len(text.words.boundaries) - 1
    words = len(costs) - sentences
    unknown_words = int(np.count_nonzero(text.words.ids == UNKNOWN_ID))
    return Perplexities(
        sentences=sentences,
        words=words,
        positions=len(costs),
        unknown_words=unknown_words,
        unknown_word_rate=unknown_words / words,
        unknown_word_policy=UNKNOWN_POLICY,
        vocabulary_size=size,
        scores=scores,
        best=min(scores, key=lambda score: score.perplexity),
        best_additive=min(finite, key=lambda score: score.perplexity, default=None),
    )


def _additive(
    order: int, alpha: float, ngrams: Places, histories: Places, size: int
) -> SmoothingResult:
    if alpha == 0 and not ngrams.all():
        unseen = int(np.count_nonzero(histories == 0))
        zeros = int(np.count_nonzero(ngrams == 0)) - unseen
        return SmoothingResult(
            "maximum-likelihood", order, alpha, math.inf, math.inf, zeros, unseen
        )
    costs = np.log(histories + alpha * size) - np.log(ngrams + alpha)
    smoothing = "additive" if alpha else "maximum-likelihood"
    return SmoothingResult(smoothing, order, alpha, *_entropy_and_perplexity(costs), 0, 0)


def _entropy_and_perplexity(costs: Floats) -> tuple[float, float]:
    with np.errstate(over="ignore"):
        return float(costs.mean() / math.log(2)), float(np.exp(costs.mean()))


def _look_up(
    counts: NgramCounts, columns: list[Ids], advance: Advance | None
) -> tuple[Places, Places]:
    """C(h, w) and C(h) of each n-gram of spelling numbers, in one pass over the table."""
    order = len(columns)
    names = [name for name in COUNTS[order].sorted_by if name.startswith("w")]
    # Numbered among the text's own spellings, against which a table's words are matched quickly.
    # Unknown words take a number that no word of a table gets.
    used = np.setdiff1d(np.concatenate(columns), [UNKNOWN_ID])
    spellings = counts.vocabulary.spellings.take(used)
    renumbered = np.full(len(counts.vocabulary.spellings) + 1, len(used), np.int32)
    renumbered[used] = np.arange(len(used))
    by_name = {f"w{place}": renumbered[column] for place, column in enumerate(columns, start=1)}
    ngrams = NgramSet([by_name[name] for name in names])

    def find(group: RowGroup) -> list[tuple[Places, Places]]:
        part = group.read([*names, "count"], encoded=names)
        found = ngrams.find(
            [map_words(part[name], partial(places_in, spellings)) for name in names]
        )
        count = part["count"].to_numpy()
        return [_add_up(numbers, count[rows]) for rows, numbers in list(found)[-2:]]

    leading = sorted(spellings.to_pylist())
    groups = [
        group
        for group in row_groups(counts.tables, COUNTS[order])
        if group.may_hold(names[0], leading)
    ]
    lengths = range(1, order + 1)[-2:]
    sums = [np.zeros(ngrams.size(length), np.int64) for length in lengths]
    for found in scan(groups, find, advance):
        for total, (numbers, count) in zip(sums, found, strict=True):
            total[numbers] += count
    *history, ngram = (
        total[ngrams.numbers[length - 1]] for total, length in zip(sums, lengths, strict=True)
    )
    return ngram, history[0] if history else np.full(len(ngram), counts.vocabulary.counts.sum())


def _add_up(numbers: Places, counts: Places) -> tuple[Places, Places]:
    distinct, places = np.unique(numbers, return_inverse=True)
    return distinct, np.bincount(places, counts).astype(np.int64)
