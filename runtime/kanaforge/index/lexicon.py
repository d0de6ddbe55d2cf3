"""Packs the lexicon: a trie whose nodes each hold some entries, the cheapest first.

Its keys are the readings, and also the commonest words as they are written. Those let
punctuation, and text that is already converted, take part in the n-grams.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.format import (
    AS_KATAKANA,
    AS_TYPED,
    ENTRY,
    KANA_CODES,
    KANA_KEY,
    NODE_BLOCK_BITS,
    Index,
    to_units,
)
from kanaforge.index.trie import Integers, build_trie
from kanaforge.text.kana import KATAKANA_SHIFT

Units = NDArray[np.uint16]

MAX_HOMOPHONES = 0xFFFF >> NODE_BLOCK_BITS


def pack_lexicon(converted: pa.Table, written: pa.Table) -> dict[str, NDArray[Any]]:
    """Both have `surface`, `word_id`, `class_id`, `cost` and `vector`; the first has `reading`."""
    readings, reading_starts, reading_lengths = utf16(converted["reading"])
    spellings, spelling_starts, spelling_lengths = utf16(written["surface"])
    labels, first_children, entry_nodes = build_trie(
        np.concatenate([KANA_KEY + kana_codes(readings), spellings]),
        np.concatenate([reading_starts, spelling_starts + len(readings)]),
        np.concatenate([reading_lengths, spelling_lengths]),
    )
    surfaces, text, lengths = _pack_surfaces(converted)
    entries = np.zeros(len(entry_nodes), ENTRY)
    entries["text"] = np.append(text, np.full(len(written), AS_TYPED))
    entries["length"][: len(converted)] = lengths
    for field, name in (("word", "word_id"), ("word_class", "class_id"), ("vector", "vector")):
        entries[field] = np.append(converted[name], written[name])
    entries["cost"] = to_units(np.append(converted["cost"], written["cost"]))

    order = np.argsort(entry_nodes << 16 | entries["cost"].astype(int) + 0x8000, kind="stable")
    entry_nodes = entry_nodes[order]
    order = order[
        np.arange(len(order)) - np.searchsorted(entry_nodes, entry_nodes) < MAX_HOMOPHONES
    ]
    counts = np.bincount(entry_nodes, minlength=len(labels)).clip(max=MAX_HOMOPHONES)
    return {
        "labels": labels,
        **pack_nodes(first_children, np.append(0, np.cumsum(counts))),
        "entries": entries[order].view(np.uint8),
        "surfaces": surfaces,
    }


def pack_nodes(first_children: Integers, first_entries: Integers) -> dict[str, NDArray[Any]]:
    """Both have one more item than there are nodes, which ends the last."""
    nodes = np.stack([first_children, first_entries], axis=1)
    bases = nodes[:: 1 << NODE_BLOCK_BITS]
    offsets = nodes - bases.repeat(1 << NODE_BLOCK_BITS, axis=0)[: len(nodes)]
    return {
        "node_bases": bases.astype(np.int32).ravel(),
        "node_offsets": offsets.astype(np.uint16).ravel(),
    }


def unpack_nodes(index: Index) -> tuple[Integers, Integers]:
    """The inverse of `pack_nodes`."""
    offsets = index.node_offsets.reshape(-1, 2)
    bases = index.node_bases.reshape(-1, 2).repeat(1 << NODE_BLOCK_BITS, axis=0)
    nodes = bases[: len(offsets)] + offsets
    return nodes[:, 0].astype(np.int64), nodes[:, 1].astype(np.int64)


def utf16(texts: pa.ChunkedArray | pa.Array) -> tuple[Units, Integers, Integers]:
    """All texts' code units, each followed by a 0, and where each starts and how long it is."""
    if not len(texts):
        return np.zeros(0, np.uint16), np.zeros(0, np.int64), np.zeros(0, np.int64)
    flat = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(flat)], flat), "\0")[0].as_py()
    units = np.frombuffer((joined + "\0").encode("utf-16-le"), "<u2")
    ends = np.flatnonzero(units == 0)
    starts = np.append(0, ends[:-1] + 1)
    return units, starts, ends - starts


def kana_codes(hiragana: Units) -> Units:
    """1 for ぁ and so on, the last code for ー, and 0 for the 0 between texts."""
    codes = (hiragana.astype(np.int32) - (ord("ぁ") - 1)).clip(0, KANA_CODES - 1)
    return codes.astype(np.uint16)


def shift_kana(texts: pa.ChunkedArray | pa.Array, first: str, last: str, shift: int) -> pa.Array:
    """Move the characters from `first` to `last` into the other syllabary."""
    units = utf16(texts)[0].astype(np.int32)
    units[(units >= ord(first)) & (units <= ord(last))] += shift
    text = pa.array([units.astype("<u2").tobytes().decode("utf-16-le")])
    return pc.split_pattern(text, "\0").flatten()[:-1]


def _pack_surfaces(converted: pa.Table) -> tuple[Units, Integers, Integers]:
    """The distinct surfaces that are not just their reading, and each entry's start and length."""
    is_hiragana = np.asarray(pc.equal(converted["surface"], converted["reading"]))
    katakana = shift_kana(converted["reading"], "ぁ", "ゖ", KATAKANA_SHIFT)
    is_katakana = np.asarray(pc.equal(converted["surface"], katakana))
    text = np.where(is_hiragana, AS_TYPED, AS_KATAKANA)
    stored = ~(is_hiragana | is_katakana)
    distinct = converted["surface"].filter(stored).combine_chunks().dictionary_encode()
    units, starts, lengths = utf16(distinct.dictionary)
    numbers = np.asarray(distinct.indices)
    text[stored] = starts[numbers] - numbers  # as the 0s between them are left out
    entry_lengths = np.zeros(len(text), np.int64)
    entry_lengths[stored] = lengths[numbers]
    return units[units > 0], text, entry_lengths
