"""The one place where what an earlier format stored becomes today's. Files are never changed.

Format 1 has one skip-gram vector for each content word, and scores a pair by ten times their dot
product. Today's form says the same with equal input and output vectors, zeros for the parts of
speech and the adjacent slots, and 5 in the other slots, since each pair now counts both ways.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kanaforge.index.format import UNITS_PER_NAT, to_byte_steps
from kanaforge.index.slots import SLOTS
from kanaforge_schemas.traits import FORMAT_1_TRAITS, TRAITS

if TYPE_CHECKING:
    import pyarrow as pa

_FORMAT_1_SLOT = 5
_FORMAT_1_VECTOR_UNIT = 127


def migrate_index(version: int, arrays: dict[str, NDArray[Any]], settings: dict[str, Any]) -> None:
    """Bring an index's arrays and settings up to `INDEX_VERSION`, in place."""
    if version < 2:
        dimensions = settings["dimensions"]
        arrays["input_vectors"] = arrays["output_vectors"] = arrays.pop("vectors")
        zeros = np.zeros(len(arrays["class_kinds"]) * dimensions, np.int8)
        arrays["class_input_vectors"] = arrays["class_output_vectors"] = zeros
        arrays["slot_vectors"] = _format_1_slots(dimensions).astype(np.int8).ravel()
        traits = arrays["word_traits"].reshape(-1, FORMAT_1_TRAITS)
        arrays["word_traits"] = np.pad(traits, ((0, 0), (0, len(TRAITS) - FORMAT_1_TRAITS))).ravel()
        settings["skip_gram_unit"] = 1 / _FORMAT_1_VECTOR_UNIT**2
        arrays["class_costs"] = to_byte_steps(arrays["class_costs"] / np.float32(UNITS_PER_NAT))


def migrate_embeddings(embeddings: pa.Table) -> tuple[pa.Table, pa.Table, pa.Table]:
    """Today's tables of words, parts of speech and slots, from format 1's only one."""
    import pyarrow as pa

    words = embeddings.append_column("output_vector", embeddings["vector"])
    dimensions = len(embeddings["vector"][0]) if len(embeddings) else 0
    slots = pa.array(_format_1_slots(dimensions).tolist(), embeddings["vector"].type)
    return words, words[:0].rename_columns({"lemma": "pos"}), pa.table({"vector": slots})


def migrate_traits(traits: pa.Table) -> pa.Table:
    """A trait that came later is 0 for every word."""
    for name in TRAITS.keys() - traits.column_names:
        traits = traits.append_column(name, [np.zeros(len(traits), np.float32)])
    return traits


def migrate_weights(weights: Mapping[str, float]) -> dict[str, float]:
    """Format 1 weighed a feature that gained nothing."""
    return {key: value for key, value in weights.items() if key != "hiragana_run_weight"}


def _format_1_slots(dimensions: int) -> NDArray[np.int64]:
    values = [0 if slot.link is None else _FORMAT_1_SLOT for slot in SLOTS]
    return np.outer(values, np.ones(dimensions, int))
