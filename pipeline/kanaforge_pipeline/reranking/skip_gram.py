"""Trains one block of the skip-gram's dimensions, and joins the blocks into the model's tables.

Each block is a whole model with a seed of its own, and a path's score is their mean. So blocks
train on different workers without meeting, and the number of workers changes nothing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.format import BLOCK_DIMENSIONS
from kanaforge.index.slots import CONTENT_LINK, OTHER_LINK, SLOTS, Slot
from kanaforge_pipeline.reranking.trainer import Rows, Trainer
from kanaforge_pipeline.reranking.training_words import (
    TrainingText,
    TrainingWords,
    describe_words,
)
from kanaforge_pipeline.storage.parquet import Columns
from kanaforge_schemas.reranking_tables import EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS
from kanaforge_schemas.table import Table

Vectors = NDArray[np.float32]

BLOCKS = 2
RATE = 0.2
SLOT_RATE = 0.05
_FIRST_SPREAD = 0.1
_FIRST_SQUARE = 0.01
_FAR_SLOT = 0.5


def train_block(text: TrainingText, passes: float, block: int, start: pa.Table | None) -> pa.Table:
    """The learnt rows, by `name`, with AdaGrad's sums. Those that `start` has go on from there."""
    random = np.random.default_rng([block, start is None])
    words = describe_words(text.words, random)
    names = pa.array(_row_names(words))
    slots = slice(len(names) - len(SLOTS), None)
    inputs = random.normal(0, _FIRST_SPREAD, (len(names), BLOCK_DIMENSIONS)).astype(np.float32)
    inputs[slots] = [_first_vector(slot, random) for slot in SLOTS]
    squares = np.full(len(names), _FIRST_SQUARE, np.float32)
    state = {
        "input": inputs,
        "output": np.zeros_like(inputs),
        "input_square": squares,
        "output_square": squares.copy(),
    }
    if start is not None:
        earlier = np.asarray(pc.index_in(names, start["name"].combine_chunks()).fill_null(-1))
        for column, values in state.items():
            values[earlier >= 0] = _as_matrix(start[column])[earlier[earlier >= 0]]

    trainer = Trainer(
        Rows(inputs, squares, RATE),
        Rows(state["output"], state["output_square"], RATE),
        Rows(inputs[slots], squares[slots], SLOT_RATE),
        words,
        seed=int(random.integers(1 << 63)),
    )
    for done in range(int(np.ceil(passes))):
        order = random.permutation(len(text.sentences))
        sentences = text.sentences.take(order[: int(len(order) * min(passes - done, 1))])
        trainer.train(np.asarray(sentences.values), np.asarray(sentences.offsets))

    columns = {name: _as_column(values) for name, values in state.items()}
    kanji = np.full((len(names), words.parts.shape[1] - 2), -1, np.int32)
    has_row = words.parts[:, 0] >= 0
    kanji[words.parts[has_row, 0]] = words.parts[has_row, 2:]
    return pa.table({"name": names, "kanji": _as_column(kanji), **columns})


def join_blocks(blocks: Sequence[pa.Table]) -> dict[Table, Columns]:
    """The blocks were trained on one text, so they have the same rows."""
    names = pc.split_pattern(blocks[0]["name"], "\t", max_splits=1)
    kinds, labels = (pc.list_element(names, place) for place in range(2))
    kanji = _as_matrix(blocks[0]["kanji"])
    shares = (kanji >= 0) / np.maximum((kanji >= 0).sum(axis=1, keepdims=True), 1)

    def joined(column: str) -> Vectors:
        vectors = np.hstack([_as_matrix(block[column]) for block in blocks])
        whole: Vectors = vectors + np.einsum("rkd,rk->rd", vectors[kanji], shares.astype("f4"))
        return whole

    inputs, outputs = joined("input"), joined("output")

    def columns(label: str, *wanted: str) -> dict[str, pa.Array]:
        rows = np.flatnonzero(pc.is_in(kinds, pa.array(wanted)))
        return {
            label: labels.take(rows),
            "is_kanji": pc.equal(kinds.take(rows), "kanji"),
            "vector": _as_column(inputs[rows]),
            "output_vector": _as_column(outputs[rows]),
        }

    return {
        EMBEDDINGS: columns("lemma", "lemma", "kanji"),
        POS_EMBEDDINGS: columns("pos", "pos"),
        SLOT_EMBEDDINGS: {
            "distance": [slot.distance for slot in SLOTS],
            "link": [slot.link for slot in SLOTS],
            "vector": _as_column(inputs[-len(SLOTS) :] / len(blocks)),
        },
    }


def _row_names(words: TrainingWords) -> list[str]:
    """A link is named by its word, since another text ranks the commonest words otherwise."""
    links: dict[int | None, str] = dict(enumerate(words.lemmas, 1))
    links |= {OTHER_LINK: "other", CONTENT_LINK: "content"}
    return [
        *(f"lemma\t{lemma}" for lemma in words.lemmas),
        *(f"kanji\t{kanji}" for kanji in words.kanji),
        *(f"pos\t{pos}" for pos in words.pos),
        *(f"slot\t{distance} {links.get(link, link)}" for distance, link in SLOTS),
    ]


def _first_vector(slot: Slot, random: np.random.Generator) -> NDArray[np.float64]:
    if slot.link is None:  # these must be told apart from the start
        return random.normal(0.5, 0.5, BLOCK_DIMENSIONS)
    return np.full(BLOCK_DIMENSIONS, 1 if abs(slot.distance) == 1 else _FAR_SLOT, float)


def _as_column(values: NDArray[np.number]) -> pa.Array:
    if values.ndim == 1:
        return pa.array(values)
    return pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])


def _as_matrix(column: pa.ChunkedArray) -> NDArray[Any]:
    if pa.types.is_primitive(column.type):
        return np.asarray(column)
    return np.asarray(pc.list_flatten(column)).reshape(len(column), -1)
