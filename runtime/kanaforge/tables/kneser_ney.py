"""The pure Kneser-Ney layer, read from the cost tables: no classes, readings or penalties."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kanaforge.model.tables import ModelTables
from kanaforge.tables.ngram_set import NgramSet
from kanaforge.tables.row_groups import Advance, RowGroup, row_groups, rows_where, scan
from kanaforge.tables.word_stream import Ids, WordStream
from kanaforge_schemas.tables import COSTS

Floats = NDArray[np.float64]


class KneserNey:
    def __init__(self, tables: ModelTables) -> None:
        self._order = tables.manifest.order
        self._groups = {n: row_groups(tables, COSTS[n]) for n in range(2, self._order + 1)}
        unigrams = tables.read(COSTS[1], ["id1", "cost"])
        self._unigram_costs = np.empty(len(unigrams))
        self._unigram_costs[unigrams["id1"].to_numpy()] = unigrams["cost"].to_numpy()

    def distribution(self, history: Sequence[int]) -> Floats:
        """P(word | history) by vocabulary id; the last item, at -1, is for `<unk>`."""
        costs = self._unigram_costs.copy()
        for length in range(1, min(len(history), self._order - 1) + 1):
            *context, word = id_columns(length + 1)
            equal = dict(zip(context, history[-length:], strict=True))
            if seen := rows_where(self._groups[length + 1], equal, [word, "cost", "backoff"]):
                costs += seen["backoff"][0].as_py()
                costs[seen[word].to_numpy()] = seen["cost"].to_numpy()
        return np.exp(-costs)

    def costs(self, stream: WordStream, advance: Advance | None = None) -> Floats:
        """-ln P(word | history) at each predicted place. Reads each table once."""
        costs = self._unigram_costs[stream.ids[1:]]
        for order in range(2, self._order + 1):
            ends = np.flatnonzero(stream.history_lengths() >= order - 1) + 1
            columns = [stream.ids[ends - distance] for distance in reversed(range(order))]
            own, backoffs = self._look_up(columns, advance)
            costs[ends - 1] = np.where(np.isnan(own), backoffs + costs[ends - 1], own)
        return costs

    def _look_up(self, columns: list[Ids], advance: Advance | None) -> tuple[Floats, Floats]:
        """Each n-gram's cost, NaN if it has no row, and its history's backoff."""
        order = len(columns)
        names = COSTS[order].sorted_by
        by_name = dict(zip(id_columns(order), columns, strict=True))
        ngrams = NgramSet([by_name[name] for name in names])
        costs, backoffs = np.full(ngrams.size(order), np.nan), np.zeros(ngrams.size(order - 1))

        def fill_in(group: RowGroup) -> None:
            part = group.read([*names, "cost", "backoff"])
            *_, histories, whole = ngrams.find([part[name].to_numpy() for name in names])
            backoffs[histories.numbers] = part["backoff"].to_numpy()[histories.rows]
            costs[whole.numbers] = part["cost"].to_numpy()[whole.rows]

        leading = np.unique(by_name[names[0]]).tolist()
        groups = [group for group in self._groups[order] if group.may_hold(names[0], leading)]
        list(scan(groups, fill_in, advance))
        return costs[ngrams.numbers[-1]], backoffs[ngrams.numbers[-2]]


def id_columns(order: int) -> list[str]:
    return [f"id{place}" for place in range(1, order + 1)]
