"""Probabilities straight from the count tables: maximum likelihood and additive smoothing."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from types import MappingProxyType

import pyarrow as pa

from kanaforge.model.tables import ModelTables
from kanaforge.tables.row_groups import RowGroup, row_groups, rows_where
from kanaforge.tables.vocabulary import Vocabulary
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import COUNTS

_CACHED_HISTORIES = 64
_MAX_ALPHA = 1e100  # alpha·|V| must stay finite


class UnseenHistoryError(InputError):
    """The history never occurs, so that without smoothing it has no distribution."""


class NgramCounts:
    """A model's exact counts, by spelling: words that differ only in part of speech are added up.

    With h the last `order - 1` words of the history and V the spellings seen, `<eos>` included,
    P(w | h) = (C(h, w) + α) / (C(h) + α·|V|). `order` defaults to the model's.
    """

    def __init__(self, tables: ModelTables) -> None:
        self.tables = tables
        self.vocabulary = Vocabulary(tables)
        for order in range(2, self.order + 1):
            tables.hold(COUNTS[order])
        self._groups: dict[int, list[RowGroup]] = {}
        self._followers = lru_cache(_CACHED_HISTORIES)(self._count_followers)

    @classmethod
    def load(cls, model: str | os.PathLike[str]) -> NgramCounts:
        """Open a build's output folder, or one version in it."""
        return cls(ModelTables.open(model))

    def __reduce__(self) -> tuple[type[NgramCounts], tuple[ModelTables]]:
        return NgramCounts, (self.tables,)

    @property
    def order(self) -> int:
        """The length of the longest n-grams that were counted."""
        return self.tables.manifest.order

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        """V, with `<eos>` first."""
        return tuple(self.vocabulary.spellings.to_pylist())

    def count(self, ngram: Sequence[str]) -> int:
        """How often these words follow each other."""
        *history, word = _words(ngram) or [""]
        return self.followers(history, len(ngram)).get(word, 0)

    def history_used(self, history: Sequence[str], order: int | None = None) -> tuple[str, ...]:
        """The last `order - 1` words, or all of a shorter history."""
        order = self.order if order is None else order
        if not isinstance(order, int) or not 1 <= order <= self.order:
            raise InputError(f"order {order!r} is not one of this model's: 1 to {self.order}")
        return _words(history)[max(0, len(history) - order + 1) :]

    def followers(self, history: Sequence[str], order: int | None = None) -> Mapping[str, int]:
        """C(h, w) for each w that was seen after h. Their sum is C(h)."""
        return self._followers(self.history_used(history, order))[0]

    def probability(
        self, word: str, history: Sequence[str] = (), order: int | None = None, alpha: float = 0.0
    ) -> float:
        """P(word | history). A word outside V has none, and raises `InputError`."""
        followers, denominator = self._condition(history, order, alpha)
        if word not in followers and not self.vocabulary.ids(word):
            raise InputError(f"{word!r} has no probability: it is not in the vocabulary")
        return (followers.get(word, 0) + alpha) / denominator

    def distribution(
        self, history: Sequence[str] = (), order: int | None = None, alpha: float = 0.0
    ) -> dict[str, float]:
        """P(w | history) for every w in V."""
        followers, denominator = self._condition(history, order, alpha)
        return {word: (followers.get(word, 0) + alpha) / denominator for word in self.spellings}

    def rows_after(self, history: Sequence[str], columns: Sequence[str]) -> pa.Table | None:
        """The rows of the count table whose words but the last are `history`, if it has any."""
        order = len(history) + 1
        if order not in self._groups:
            self._groups[order] = row_groups(self.tables, COUNTS[order])
        equal = {f"w{place}": word for place, word in enumerate(history, start=1)}
        return rows_where(self._groups[order], equal, columns)

    def _condition(
        self, history: Sequence[str], order: int | None, alpha: float
    ) -> tuple[Mapping[str, int], float]:
        check_alpha(alpha)
        used = self.history_used(history, order)
        followers, total = self._followers(used)
        if total == 0 and alpha == 0:
            raise UnseenHistoryError(
                f"the history {' '.join(used)!r} was never seen, so it has no distribution at "
                "alpha = 0: use a lower order, or an alpha above 0"
            )
        return followers, total + alpha * len(self.vocabulary.spellings)

    def _count_followers(self, history: tuple[str, ...]) -> tuple[Mapping[str, int], int]:
        followers: Counter[str] = Counter()
        if rows := self.rows_after(history, [f"w{len(history) + 1}", "count"]):
            for word, count in zip(*rows.to_pydict().values(), strict=True):
                followers[word] += count
        return MappingProxyType(dict(followers)), followers.total()


def check_alpha(alpha: float) -> None:
    if not 0 <= alpha <= _MAX_ALPHA:
        raise InputError(f"alpha must be a number from 0 to {_MAX_ALPHA:g}, not {alpha}")


def _words(words: Sequence[str]) -> tuple[str, ...]:
    if isinstance(words, str):
        raise InputError(f"expected a list of words, not the string {words!r}")
    return tuple(words)
