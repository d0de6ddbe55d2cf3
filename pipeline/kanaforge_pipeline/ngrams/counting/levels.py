"""What estimation needs of one order's counts: the n-grams that survive pruning, by source."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanaforge_pipeline.ngrams.counting.tally import Counts, Ids, Tally, run_starts
from kanaforge_pipeline.storage.arrays import read_group, write_groups


@dataclass(frozen=True)
class Level:
    """Each array has a column for each n-gram, or, for `totals`, for each history."""

    ids: Ids
    """A row for each word: the history, nearest word first, and then the predicted word."""
    support: Ids
    """The count that pruning goes by."""
    adjusted: Ids
    """Kneser-Ney's adjusted counts, a row for each source."""
    history: Ids
    """The n-gram's column in `totals`."""
    totals: Counts
    """The sum of each source's adjusted counts after a history, pruned n-grams included."""

    def select(self, keep: NDArray[np.bool_] | NDArray[np.int64]) -> Level:
        ids, adjusted = self.ids[:, keep], self.adjusted[:, keep]
        return Level(ids, self.support[keep], adjusted, self.history[keep], self.totals)

    def find(self, ids: Ids) -> NDArray[np.int64]:
        """The column of each n-gram, or -1. Given histories, the first n-gram after each."""
        if not self.support.size:
            return np.full(ids.shape[1], -1)
        known, wanted = _as_keys(self.ids[: len(ids)]), _as_keys(ids)
        places = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
        return np.where(known[places] == wanted, places, -1)

    def write(self, path: str) -> None:
        shape = np.array([len(self.ids), len(self.adjusted)])
        write_groups(path, [{**vars(self), "shape": shape}])

    @classmethod
    def read(cls, path: str) -> Level:
        arrays = read_group(path)
        order, sources = arrays["shape"]
        return cls(
            arrays["ids"].reshape(order, -1),
            arrays["support"],
            arrays["adjusted"].reshape(sources, -1),
            arrays["history"],
            arrays["totals"].reshape(sources, -1),
        )


def prune(tally: Tally, adjusted: Counts, support: Ids, min_count: int, sources: int) -> Level:
    """`adjusted` has an item for each row of the tally, and `support` one for each n-gram."""
    keep = support >= min_count
    kept_rows = tally.first_rows[keep]
    rows = np.flatnonzero(keep.take(tally.ngram))
    columns = (np.cumsum(keep) - 1).take(tally.ngram.take(rows))
    by_source = np.zeros((sources, len(kept_rows)), np.int32)
    by_source[tally.source.take(rows), columns] = adjusted.take(rows)

    history = np.cumsum(run_starts(tally.history or [np.zeros_like(tally.word)])) - 1
    is_used = np.zeros(len(history), np.bool_)
    is_used[history.take(kept_rows)] = True
    used = int(is_used.sum())
    # Histories without a surviving n-gram are summed into one last column, which is dropped.
    column = np.where(is_used, np.cumsum(is_used) - 1, used).take(history)
    totals = np.bincount(column * sources + tally.source, adjusted, (used + 1) * sources)
    return Level(
        np.stack([ids.take(kept_rows) for ids in (*tally.history, tally.word)]),
        support[keep],
        by_source,
        column.take(kept_rows).astype(np.int32),
        totals.reshape(-1, sources)[:used].T.astype(np.int64),
    )


def _as_keys(ids: Ids) -> NDArray[Any]:
    """Values that sort as the columns of ids do: integers if they fit, else big-endian bytes."""
    if len(ids) <= 2:
        return np.asarray(ids[0].astype(np.int64) << 32 | ids[-1])
    return np.ascontiguousarray(ids.T, ">u4").view(f"S{4 * len(ids)}")[:, 0]
