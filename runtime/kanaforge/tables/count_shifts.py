"""The words and word pairs whose counts differ most between two models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.tables.counts import NgramCounts
from kanaforge.tables.row_groups import Advance
from kanaforge.tables.vocabulary import places_in
from kanaforge.tables.word_stream import Places
from kanaforge_schemas.tables import COUNTS


@dataclass(frozen=True)
class Shift:
    ngram: list[str]
    old_count: int
    new_count: int
    old_per_million: float
    new_per_million: float


@dataclass(frozen=True)
class Shifts:
    """For one order, by spelling."""

    order: int
    new: int
    lost: int
    changed: int
    """How many n-grams have another count, the new and the lost among them."""
    top_new: list[Shift]
    top_lost: list[Shift]
    largest: list[Shift]
    """By log-likelihood ratio, so that a corpus that merely grew does not list の and は."""


def count_shifts(
    old: NgramCounts, new: NgramCounts, limit: int | None, advance: Advance | None = None
) -> list[Shifts]:
    """For orders 1 and 2."""
    spellings = pc.unique(pa.concat_arrays([old.vocabulary.spellings, new.vocabulary.spellings]))
    orders = range(1, min(2, old.order, new.order) + 1)
    return [_compare([old, new], spellings, order, limit, advance) for order in orders]


def _compare(
    models: Sequence[NgramCounts],
    spellings: pa.StringArray,
    order: int,
    limit: int | None,
    advance: Advance | None,
) -> Shifts:
    shape = (len(spellings),) * order
    (old_keys, old_rows), (new_keys, new_rows) = (
        _read_counts(model, spellings, order, advance) for model in models
    )
    keys, places = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    old = np.bincount(places[: len(old_keys)], old_rows, len(keys))
    new = np.bincount(places[len(old_keys) :], new_rows, len(keys))
    old_total, new_total = old.sum(), new.sum()
    changed = old != new
    keys, old, new = keys[changed], old[changed], new[changed]

    def top(scores: NDArray[np.float64], among: NDArray[np.bool_]) -> list[Shift]:
        candidates = np.flatnonzero(among)
        return [
            Shift(
                [spellings[int(word)].as_py() for word in np.unravel_index(keys[i], shape)],
                int(old[i]),
                int(new[i]),
                float(1e6 * old[i] / old_total),
                float(1e6 * new[i] / new_total),
            )
            for i in candidates[np.argsort(-scores[candidates], kind="stable")[:limit]]
        ]

    # Dunning's G², halved: each count against what the pooled rate would give.
    pooled = (old + new) / (old_total + new_total)
    surprise = old * np.log(np.maximum(old, 1) / (pooled * old_total))
    surprise += new * np.log(np.maximum(new, 1) / (pooled * new_total))
    return Shifts(
        order=order,
        new=int(np.count_nonzero(old == 0)),
        lost=int(np.count_nonzero(new == 0)),
        changed=len(keys),
        top_new=top(new, old == 0),
        top_lost=top(old, new == 0),
        largest=top(surprise, np.ones(len(keys), bool)),
    )


def _read_counts(
    model: NgramCounts, spellings: pa.StringArray, order: int, advance: Advance | None
) -> tuple[Places, Places]:
    """Each row's words as one number, and its count."""
    names = [f"w{place}" for place in range(1, order + 1)]
    keys, counts = [], []
    for part in model.tables.parts(COUNTS[order], [*names, "count"]):
        words = [places_in(spellings, part[name].combine_chunks()) for name in names]
        keys.append(np.ravel_multi_index(words, (len(spellings),) * order))
        counts.append(part["count"].to_numpy())
        if advance:
            advance(len(part))
    return np.concatenate(keys), np.concatenate(counts)
