"""Counting by sort and run-length over integer arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kanaforge_pipeline.ngrams.counting.columns import add_to_keys
from kanaforge_schemas.words import EOS_ID

Ids = NDArray[np.int32]
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Tally:
    """One row for each distinct n-gram and source, sorted by `history`, `word` and `source`."""

    history: tuple[Ids, ...]
    """The nearest word first. Before the start of a sentence, every word is `<eos>`."""
    word: Ids
    source: Ids
    count: Counts
    continuations: Counts
    """How many distinct words come before the n-gram."""

    @property
    def order(self) -> int:
        return len(self.history) + 1

    @cached_property
    def first_rows(self) -> Counts:
        """Where each n-gram's rows start."""
        return np.flatnonzero(run_starts([*self.history, self.word]))

    @cached_property
    def ngram(self) -> Counts:
        """The number of each row's n-gram."""
        sizes = np.diff(self.first_rows, append=len(self.word))
        return np.repeat(np.arange(len(sizes)), sizes)

    def shortened(self) -> Tally:
        """The tally of the next lower order."""
        return tally(self.history[:-1], self.word, self.source, self.count)

    def within_sentences(self) -> Tally:
        """Without the rows that reach back past the opening `<eos>`."""
        if self.order < 3:
            return self
        keep = self.history[-2] != EOS_ID
        history = tuple(column[keep] for column in self.history)
        return Tally(
            history, self.word[keep], self.source[keep], self.count[keep], self.continuations[keep]
        )

    def adjusted_counts(self, model_order: int) -> Counts:
        """What Kneser-Ney estimates from (Heafield et al. 2013, equation 1)."""
        if self.order == model_order:
            return self.count
        if self.order == 1:
            return self.continuations
        return np.where(self.history[-1] == EOS_ID, self.count, self.continuations)


def tally(
    history: Sequence[Ids],
    word: Ids,
    source: Ids,
    count: Counts | None = None,
    continuations: Counts | None = None,
) -> Tally:
    """Add up equal rows. A `count` or `continuations` left out is 1 for every row."""
    columns = [*history, word, source]
    order = sort_order(columns)
    columns = [column.take(order) for column in columns]
    bounds = np.flatnonzero(np.append(run_starts(columns), True))

    def total(values: Counts | None) -> Counts:
        if values is None:
            return np.diff(bounds)
        return np.diff(np.append(0, np.cumsum(values.take(order))).take(bounds))

    *history, word, source = (column.take(bounds[:-1]) for column in columns)
    return Tally(tuple(history), word, source, total(count), total(continuations))


def merge(tallies: Sequence[Tally]) -> Tally:
    if len(tallies) == 1:
        return tallies[0]
    return tally(
        [np.concatenate(parts) for parts in zip(*(t.history for t in tallies), strict=True)],
        np.concatenate([t.word for t in tallies]),
        np.concatenate([t.source for t in tallies]),
        np.concatenate([t.count for t in tallies]),
        np.concatenate([t.continuations for t in tallies]),
    )


def sum_by(groups: ArrayLike, values: ArrayLike) -> NDArray[np.float64]:
    """Item i is the sum of the values in group i."""
    return np.asarray(np.bincount(np.asarray(groups), np.asarray(values)), np.float64)


def run_starts(columns: Sequence[Ids]) -> NDArray[np.bool_]:
    """True where a row differs from the one before it."""
    starts = np.zeros(len(columns[0]), np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def sort_order(columns: Sequence[Ids]) -> NDArray[np.int64]:
    """`np.lexsort` with the first column foremost, in fewer passes.

    numpy sorts plain 64-bit integers with vector instructions. So each pass packs as many columns
    as fit, last columns first, above the row's position, which keeps the passes stable.
    """
    rows = len(columns[0])
    if not rows:
        return np.zeros(0, np.int64)
    position_bits = rows.bit_length()
    pending = [(column, int(column.min()), int(column.max())) for column in columns]
    order = None
    while pending:
        key, bits = np.zeros(rows, np.int64), position_bits
        while pending:
            column, lowest, highest = pending[-1]
            width = (highest - lowest).bit_length()
            if bits + width > 63:
                break
            if width:
                add_to_keys(column, lowest, bits, key)
            bits += width
            pending.pop()
        if order is not None:
            key = key.take(order)
        key |= np.arange(rows)
        key.sort()
        key &= (1 << position_bits) - 1
        order = key if order is None else order.take(key)
    assert order is not None
    return order
