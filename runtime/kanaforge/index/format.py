"""The arrays of the index, and the constants that their writer and the decoder share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

INDEX_VERSION = 2
"""An older index goes through `migration.py`; a newer one is derived anew from the tables."""

UNITS_PER_NAT = 64
"""Costs are integers, so that the parts of a path's cost add up exactly."""

# An arc is 32 bits: the word's key, a cost, and whether longer n-grams go on from it.
KEY_BITS = 22
KEY_SHIFT = 32 - KEY_BITS
SCRAMBLER = 0x278DDD  # odd, so no two word ids get the same key
ARC_COST_MASK = (1 << KEY_SHIFT - 1) - 1
ARC_COST_STEP = 4
ARC_COST_ZERO = 20 * UNITS_PER_NAT // ARC_COST_STEP

# One trie holds readings and written words. Kana to be converted is labelled from KANA_KEY + 1
# up, in the surrogates' range, where no character is. Code 0 stands for a word's edge.
KANA_KEY = 0xD800
KANA_CODES = ord("ゖ") - ord("ぁ") + 3

CHARACTER_CODES = 0x10000
"""The character model takes every code point from here up for the one below."""

ENTRY = np.dtype(
    [
        ("word", "i4"),
        ("text", "i4"),  # the start in `surfaces`, or AS_TYPED or AS_KATAKANA
        ("cost", "i2"),
        ("word_class", "u2"),
        ("vector", "u2"),  # a row of the vectors, NO_VECTOR or MEAN_OF_KANJI
        ("length", "u2"),
    ]
)
AS_TYPED = -1
AS_KATAKANA = -2
NO_VECTOR = 0
MEAN_OF_KANJI = 0xFFFF
MAX_KANJI_OF_WORD = 3
BLOCK_DIMENSIONS = 64
"""Each block of the vectors' dimensions is a whole skip-gram, and a score is their mean."""

NODE_BLOCK_BITS = 4
"""Trie nodes store 16-bit offsets from a base that each 16 of them share."""


class Kind(IntEnum):
    """A class's coarse part of speech."""

    OTHER = 0
    NOUN = 1
    NAME = 2
    NUMERAL = 3
    VERB = 4
    ADJECTIVE = 5
    ADVERB = 6
    PREFIX = 7
    SUFFIX = 8
    PARTICLE = 9
    SYMBOL = 10
    HELPER = 11


# The first match counts.
_KINDS = {
    "名詞,固有名詞": Kind.NAME,
    "名詞,数詞": Kind.NUMERAL,
    "名詞": Kind.NOUN,
    "動詞,非自立可能": Kind.HELPER,
    "形容詞,非自立可能": Kind.HELPER,
    "動詞": Kind.VERB,
    "形状詞,助動詞語幹": Kind.PARTICLE,
    "形": Kind.ADJECTIVE,
    "副詞": Kind.ADVERB,
    "接続詞": Kind.ADVERB,
    "連体詞": Kind.ADVERB,
    "接頭辞": Kind.PREFIX,
    "接尾辞": Kind.SUFFIX,
    "助": Kind.PARTICLE,
    "補助記号": Kind.SYMBOL,
    "空白": Kind.SYMBOL,
}


def kind_of(pos: str) -> Kind:
    return next((kind for start, kind in _KINDS.items() if pos.startswith(start)), Kind.OTHER)


class NgramArrays(NamedTuple):
    """One n-gram model: see `ngrams.py`."""

    unigram_costs: NDArray[np.int16]
    arcs: NDArray[np.uint32]
    first_arcs: NDArray[np.int32]
    backoffs: NDArray[np.uint8]
    branching: NDArray[np.uint32]
    bigram_filter: NDArray[np.uint32]

    def named(self, model: str) -> dict[str, NDArray[Any]]:
        return {f"{model}.{part}": array for part, array in self._asdict().items()}


@dataclass(frozen=True)
class Index:
    """All arrays are flat and read-only."""

    # The lexicon: see `lexicon.py` and `katakana.py`.
    labels: NDArray[np.uint16]
    node_bases: NDArray[np.int32]
    node_offsets: NDArray[np.uint16]
    entries: NDArray[np.uint8]
    surfaces: NDArray[np.uint16]
    katakana_costs: NDArray[np.uint8]
    # The language model.
    words: NgramArrays
    word_classes: NDArray[np.uint16]
    class_kinds: NDArray[np.uint8]
    class_costs: NDArray[np.int8]
    # For reranking: see `reranking.py`.
    characters: NgramArrays
    classes: NgramArrays
    word_traits: NDArray[np.int8]
    input_vectors: NDArray[np.int8]
    output_vectors: NDArray[np.int8]
    class_input_vectors: NDArray[np.int8]
    class_output_vectors: NDArray[np.int8]
    slot_vectors: NDArray[np.int8]
    kanji_vectors: NDArray[np.uint16]
    first_partners: NDArray[np.int32]
    partners: NDArray[np.uint16]
    partner_costs: NDArray[np.int8]
    settings: dict[str, Any]
    kept_words: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))
    """If the index is pruned, a bit for each vocabulary id. Its own ids count the bits set."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], settings: dict[str, Any]) -> Index:
        """An n-gram model's arrays are named `words.arcs` and so on."""
        models: dict[str, Any] = {
            name: NgramArrays(*(arrays[f"{name}.{part}"] for part in NgramArrays._fields))
            for name in ("words", "characters", "classes")
        }
        others: dict[str, Any] = {name: arrays[name] for name in arrays if "." not in name}
        return cls(**others, **models, settings=settings)

    @property
    def is_pruned(self) -> bool:
        return len(self.kept_words) > 0

    def vocabulary_mask(self) -> NDArray[np.bool_]:
        """For each id of the `vocabulary` table, whether the index has that word."""
        if self.is_pruned:
            return np.unpackbits(self.kept_words).view(np.bool_)
        return np.ones(len(self.word_classes), np.bool_)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The inverse of `from_arrays`."""
        flat: dict[str, NDArray[Any]] = {}
        for name, value in vars(self).items():
            if isinstance(value, NgramArrays):
                flat |= value.named(name)
            elif name != "settings":
                flat[name] = value
        return flat


def to_units(nats: ArrayLike) -> NDArray[np.int16]:
    units: NDArray[np.int16] = np.rint(np.multiply(nats, UNITS_PER_NAT)).astype(np.int16)
    return units


def to_byte_steps(nats: ArrayLike) -> NDArray[np.int8]:
    """Up to 8 nats either way."""
    return to_steps(nats).clip(-128, 127).astype(np.int8)


def to_steps(nats: ArrayLike) -> NDArray[np.int64]:
    """The coarser unit of the arcs and backoffs."""
    steps: NDArray[np.int64] = np.rint(np.multiply(nats, UNITS_PER_NAT / ARC_COST_STEP)).astype(int)
    return steps
