"""What follows a history, by maximum likelihood, additive smoothing and Kneser-Ney."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kanaforge.tables.counts import NgramCounts, check_alpha
from kanaforge.tables.kneser_ney import KneserNey
from kanaforge.tables.vocabulary import places_in


@dataclass(frozen=True)
class NextWord:
    word: str
    count: int
    maximum_likelihood: float | None
    """None after a history that was never seen."""
    additive: float | None
    kneser_ney: float


@dataclass(frozen=True)
class Prediction:
    history: tuple[str, ...]
    history_count: int
    history_seen: bool
    unknown_words: list[str]
    """Words of the history that are not in the vocabulary."""
    order: int
    alpha: float
    vocabulary_size: int
    kneser_ney_history: list[dict[str, str]]
    """The longest end of the history that was seen, with its most frequent parts of speech."""
    words: list[NextWord]
    """The most frequent first; among equals, the likeliest by Kneser-Ney."""


def predict(
    counts: NgramCounts, history: Sequence[str], order: int | None, alpha: float, limit: int | None
) -> Prediction:
    check_alpha(alpha)
    vocabulary = counts.vocabulary
    used = counts.history_used(history, order)
    spellings = vocabulary.spellings

    followers = np.zeros(len(spellings), np.int64)
    if rows := counts.rows_after(used, [f"w{len(used) + 1}", "count"]):
        np.add.at(followers, places_in(spellings, rows[0].combine_chunks()), rows[1].to_numpy())
    total = int(followers.sum())
    smoothed_total = total + alpha * len(spellings)

    tagged = _longest_seen_ending(counts, used)
    by_word = KneserNey(counts.tables).distribution([vocabulary.id(*word) for word in tagged])
    kneser_ney = np.bincount(vocabulary.spelling_numbers, by_word[:-1])

    best = np.lexsort((-kneser_ney, -followers))[:limit]
    words = [
        NextWord(
            word,
            count,
            count / total if total else None,
            (count + alpha) / smoothed_total if smoothed_total else None,
            probability,
        )
        for word, count, probability in zip(
            spellings.take(best).to_pylist(),
            followers[best].tolist(),
            kneser_ney[best].tolist(),
            strict=True,
        )
    ]
    return Prediction(
        history=used,
        history_count=total,
        history_seen=total > 0,
        unknown_words=[word for word in used if not vocabulary.ids(word)],
        order=order or counts.order,
        alpha=alpha,
        vocabulary_size=len(spellings),
        kneser_ney_history=[{"word": word, "pos": pos} for word, pos in tagged],
        words=words,
    )


def _longest_seen_ending(counts: NgramCounts, history: Sequence[str]) -> list[tuple[str, str]]:
    """Kneser-Ney tells words of one spelling apart, and ignores what it has not seen."""
    for length in range(len(history), 0, -1):
        ending = history[-length:]
        tag_columns = [f"pos{place}" for place in range(1, length + 1)]
        if rows := counts.rows_after(ending, ["count", *tag_columns]):
            taggings: Counter[tuple[str, ...]] = Counter()
            for count, *tags in zip(*rows.to_pydict().values(), strict=True):
                taggings[tuple(tags)] += count
            return list(zip(ending, taggings.most_common(1)[0][0], strict=True))
    return []
