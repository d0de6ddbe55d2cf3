"""Packs what only the reranking features read: word vectors, collocations and word traits."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.format import (
    CHARACTER_CODES,
    MEAN_OF_KANJI,
    NO_VECTOR,
    to_byte_steps,
    to_steps,
)
from kanaforge_schemas.traits import TRAIT_NAMES

_LARGEST = 127
# A few outliers are clipped, which leaves finer steps for the rest.
_CLIP_QUANTILE = 0.9999


def pack_vectors(
    embeddings: pa.Table, pos_embeddings: pa.Table, slots: pa.Table, class_pos: list[str]
) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    """The arrays and their settings. Row 0 is zeros. `kanji_vectors` has each code point's row."""
    dimensions = len(embeddings["vector"][0]) if len(embeddings) else 0

    def matrix(table: pa.Table, column: str) -> NDArray[np.float32]:
        values = np.asarray(pc.list_flatten(table[column])).reshape(len(table), dimensions)
        return np.vstack([np.zeros(dimensions, np.float32), values])

    pos_rows = pc.index_in(pa.array(class_pos, pa.string()), pos_embeddings["pos"].combine_chunks())
    class_rows = np.asarray(pos_rows.fill_null(-1)) + 1
    arrays: dict[str, NDArray[Any]] = {}
    slot_vectors = matrix(slots, "vector")[1:]
    for side, column in (("input", "vector"), ("output", "output_vector")):
        words, classes = matrix(embeddings, column), matrix(pos_embeddings, column)[class_rows]
        largest = np.quantile(np.abs(words), _CLIP_QUANTILE, axis=0) if dimensions else 0
        steps = np.maximum(largest, np.abs(classes).max(axis=0, initial=1e-6)) / _LARGEST
        arrays[f"{side}_vectors"] = _quantize(words / steps)
        arrays[f"class_{side}_vectors"] = _quantize(classes / steps)
        slot_vectors = slot_vectors * steps  # so that each dimension can have its own step
    unit = float(np.abs(slot_vectors).max(initial=1e-12)) / _LARGEST
    arrays["slot_vectors"] = _quantize(slot_vectors / unit)

    rows = np.flatnonzero(np.asarray(embeddings["is_kanji"]))
    codes = [ord(kanji) for kanji in embeddings["lemma"].take(rows).to_pylist()]
    arrays["kanji_vectors"] = np.full(CHARACTER_CODES, NO_VECTOR, np.uint16)
    arrays["kanji_vectors"][codes] = rows + 1
    return arrays, {"dimensions": dimensions, "skip_gram_unit": unit}


def with_vectors(words: pa.Table, embeddings: pa.Table) -> pa.Table:
    """Adds the column `vector`, as an entry of the index has it."""
    lemmas = pc.if_else(pc.equal(words["lemma"], ""), words["surface"], words["lemma"])
    return words.append_column("vector", _rows(lemmas, embeddings))


def pack_collocations(collocations: pa.Table, embeddings: pa.Table) -> dict[str, NDArray[Any]]:
    """For each row of the vectors, the sorted rows of its partners that are not higher than it."""
    one, other = (np.asarray(_rows(collocations[f"lemma{n}"], embeddings), int) for n in (1, 2))
    high, low = np.maximum(one, other), np.minimum(one, other)
    costs = to_steps(collocations["cost"]).clip(-128, 0)
    packed = np.sort((high << 24 | low << 8 | costs & 0xFF)[high != MEAN_OF_KANJI])
    return {
        "first_partners": np.searchsorted(packed >> 24, np.arange(len(embeddings) + 2)).astype(
            "i4"
        ),
        "partners": (packed >> 8).astype(np.uint16),
        "partner_costs": packed.astype(np.int8),
    }


def pack_traits(traits: pa.Table) -> NDArray[np.int8]:
    return to_byte_steps(np.stack([traits[name] for name in TRAIT_NAMES], axis=1)).ravel()


def _quantize(values: NDArray[Any]) -> NDArray[np.int8]:
    quantized: NDArray[np.int8] = np.rint(values).clip(-_LARGEST, _LARGEST).astype(np.int8).ravel()
    return quantized


def _rows(lemmas: pa.ChunkedArray, embeddings: pa.Table) -> pa.ChunkedArray:
    known = embeddings["lemma"].filter(pc.invert(embeddings["is_kanji"])).combine_chunks()
    return pc.add(pc.index_in(lemmas, known), 1).fill_null(MEAN_OF_KANJI)
