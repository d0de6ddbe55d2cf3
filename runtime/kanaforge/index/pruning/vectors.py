"""Prunes the skip-gram's rows and blocks of dimensions, and the collocations between rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.format import BLOCK_DIMENSIONS, MEAN_OF_KANJI, NO_VECTOR, Index
from kanaforge.index.pruning.worth import (
    Floats,
    Items,
    count_before,
    from_steps,
    from_units,
    sum_by,
)
from kanaforge.index.slots import LINK_WORDS

ROW_GAIN = 0.6
"""What a word's own row gains over the mean of its kanji, in nats, with very many blocks."""
BLOCK_SHARE = 0.97
"""Each block brings this share of the gain that those before it have left."""
KANJI_SHARE = 0.3
"""How often a kanji stands in a word that has no row."""
COLLOCATION_SAY = 0.7
COLLOCATION_BYTES = 3


class KeptVectors(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any]
    new_rows: NDArray[np.uint16]
    """For each value that an entry's `vector` can have."""


class VectorPruner:
    def __init__(self, index: Index, entry_rows: NDArray[np.uint16], probability: Floats) -> None:
        self._index = index
        self._dimensions: int = index.settings["dimensions"]
        rows = len(index.first_partners) - 1
        use = sum_by(entry_rows, probability, MEAN_OF_KANJI + 1)[:rows]
        characters = from_units(index.characters.unigram_costs)
        self._use = use + KANJI_SHARE * sum_by(index.kanji_vectors, characters, rows)
        self._use[NO_VECTOR] = 0

        self._high = np.arange(rows).repeat(np.diff(index.first_partners))
        ratio = from_steps(index.partner_costs)
        entropy = use[self._high] * use[index.partners] * (ratio * np.log(ratio) - ratio + 1)
        self._pair_worth = entropy.clip(0) * (COLLOCATION_SAY / COLLOCATION_BYTES)
        self.items = [
            Items(self._row_worth(self._dimensions), _row_bytes(self._dimensions)),
            Items(self._pair_worth, COLLOCATION_BYTES),
        ]

    def keep(self, price: float) -> KeptVectors:
        index, dimensions = self._index, self._best_dimensions(price)
        kept = self._row_worth(dimensions) >= price
        kept[: LINK_WORDS + 1] = True  # the slots know these by their rows
        new_rows = np.full(MEAN_OF_KANJI + 1, MEAN_OF_KANJI, np.uint16)
        new_rows[np.flatnonzero(kept)] = np.arange(kept.sum())

        def cut(vectors: NDArray[np.int8], rows: Any = slice(None)) -> NDArray[np.int8]:
            if not dimensions:
                return vectors
            return vectors.reshape(-1, self._dimensions)[rows, :dimensions].ravel()

        kanji_rows = new_rows[index.kanji_vectors]
        pairs = (self._pair_worth >= price) & kept[self._high] & kept[index.partners]
        first_partners = index.first_partners[np.append(kept, True)]
        arrays = {
            "input_vectors": cut(index.input_vectors, kept),
            "output_vectors": cut(index.output_vectors, kept),
            "class_input_vectors": cut(index.class_input_vectors),
            "class_output_vectors": cut(index.class_output_vectors),
            "slot_vectors": cut(index.slot_vectors),
            "kanji_vectors": np.where(kanji_rows == MEAN_OF_KANJI, NO_VECTOR, kanji_rows),
            "first_partners": count_before(pairs)[first_partners].astype(np.int32),
            "partners": new_rows[index.partners[pairs]],
            "partner_costs": index.partner_costs[pairs],
        }
        # A score is the mean over the blocks.
        unit = index.settings["skip_gram_unit"] * self._dimensions / max(dimensions, 1)
        return KeptVectors(arrays, {"dimensions": dimensions, "skip_gram_unit": unit}, new_rows)

    def _row_worth(self, dimensions: int) -> Floats:
        gain = ROW_GAIN * (1 - (1 - BLOCK_SHARE) ** (dimensions / BLOCK_DIMENSIONS))
        worth: Floats = self._use * (gain / _row_bytes(dimensions))
        return worth

    def _best_dimensions(self, price: float) -> int:
        """All rows have the same blocks: as many as gain most beyond what their bytes cost."""

        def surplus(dimensions: int) -> float:
            above = (self._row_worth(dimensions) - price).clip(0)
            return float(above.sum()) * _row_bytes(dimensions)

        fewer = range(BLOCK_DIMENSIONS, self._dimensions, BLOCK_DIMENSIONS)
        return max([*fewer, self._dimensions], key=surplus)


def _row_bytes(dimensions: int) -> int:
    """An input vector, an output vector, and the start of its collocations."""
    return 2 * dimensions + np.dtype(np.int32).itemsize
