"""Derives the index from a model's tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.index.format import CHARACTER_CODES, Index, kind_of, to_byte_steps, to_units
from kanaforge.index.katakana import spelling_costs
from kanaforge.index.lexicon import pack_lexicon
from kanaforge.index.migration import migrate_embeddings, migrate_traits
from kanaforge.index.ngrams import pack_ngrams
from kanaforge.index.reranking import pack_collocations, pack_traits, pack_vectors, with_vectors
from kanaforge.text.word_classes import CLASS_WORDS, NOUN_POS
from kanaforge_schemas.reranking_tables import (
    CHARACTER_COSTS,
    CLASS_SEQUENCE_COSTS,
    COLLOCATIONS,
    EMBEDDINGS,
    POS_EMBEDDINGS,
    SLOT_EMBEDDINGS,
    WORD_TRAITS,
)
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import CLASS_COSTS, CLASSES, COSTS, LEXICON, VOCABULARY
from kanaforge_schemas.words import OTHER_CLASS, UNKNOWN_ID

Arrays = dict[str, NDArray[Any]]
ReadParts = Callable[[Table, Sequence[str] | None], Iterable[pa.Table]]

KNOWN_CLASS_SHARE = 0.1
"""A known bigram gets this share of the class cost that an unknown one gets in full."""
EOS_SHARE = 0.4
UNKNOWN_KATAKANA_COST = 7.0
"""-ln of the share of words that are katakana and not in the lexicon."""
UNKNOWN_KANA_COST = 25.0
UNKNOWN_CHARACTER_COST = 30.0
TWIN_MARGIN = 3.0
WRITTEN_WORDS = 60_000
"""How many of the commonest words are recognised in text that is already written."""

_LEXICON_COLUMNS = [
    column.name for column in LEXICON.columns if column.name not in ("pos", "origin")
]


def derive_index(parts: ReadParts, order: int) -> Index:
    """`parts` reads some columns of a table, file by file."""
    arrays, settings = derive_words(parts)
    words = sum(len(part) for part in parts(VOCABULARY, ["id"]))
    arrays |= _pack(parts, "words", words, [COSTS[n] for n in range(1, order + 1)])
    return Index.from_arrays(arrays | derive_sequences(parts), settings)


def derive_sequences(parts: ReadParts) -> Arrays:
    """The n-grams of characters and of classes."""
    classes = sum(len(part) for part in parts(CLASSES, ["class_id"]))
    characters = _pack(parts, "characters", CHARACTER_CODES, list(CHARACTER_COSTS.values()))
    return characters | _pack(parts, "classes", classes, list(CLASS_SEQUENCE_COSTS.values()))


def _pack(parts: ReadParts, name: str, symbols: int, tables: list[Table]) -> Arrays:
    unigrams = pa.concat_tables(parts(tables[0], None))
    return pack_ngrams(name, symbols, unigrams, (parts(table, None) for table in tables[1:]))


def derive_words(parts: ReadParts) -> tuple[Arrays, dict[str, Any]]:
    """All but the n-grams, and the settings."""

    def read(table: Table, *columns: str) -> pa.Table:
        return pa.concat_tables(parts(table, columns or None))

    costs = np.asarray(read(COSTS[1], "cost")["cost"])
    vocabulary = read(VOCABULARY, "id", "word", "pos", "lemma", "class_id", "count")
    vocabulary = vocabulary.append_column("cost", [costs[1:]])
    embeddings = read(EMBEDDINGS)
    if "output_vector" in embeddings.column_names:
        pos_embeddings, slots = read(POS_EMBEDDINGS), read(SLOT_EMBEDDINGS)
    else:
        embeddings, pos_embeddings, slots = migrate_embeddings(embeddings)
    class_pos = read(CLASSES, "pos")["pos"].to_pylist()
    lexicon = read(LEXICON, *_LEXICON_COLUMNS)
    cost = pc.add(pc.add(lexicon["word_cost"], lexicon["reading_cost"]), lexicon["penalty"])
    lexicon = _without_twins(lexicon.append_column("cost", cost))
    vectors, vector_settings = pack_vectors(embeddings, pos_embeddings, slots, class_pos)
    arrays = {
        **pack_lexicon(
            with_vectors(lexicon, embeddings), with_vectors(_written(vocabulary), embeddings)
        ),
        **vectors,
        **pack_collocations(read(COLLOCATIONS), embeddings),
        "katakana_costs": spelling_costs(lexicon),
        "word_classes": np.asarray(vocabulary["class_id"], np.uint16),
        "class_kinds": np.array([kind_of(pos) for pos in class_pos], np.uint8),
        "class_costs": to_byte_steps(read(CLASS_COSTS, "cost")["cost"]),
        "word_traits": pack_traits(migrate_traits(read(WORD_TRAITS))),
    }
    noun = class_pos.index(NOUN_POS) if NOUN_POS in class_pos else OTHER_CLASS
    settings = {
        "known_class_share": KNOWN_CLASS_SHARE,
        "eos_share": EOS_SHARE,
        "unknown_word_cost": int(to_units(costs[0])),
        # Each as a class and a cost.
        "katakana": [noun, int(to_units(UNKNOWN_KATAKANA_COST))],
        "unknown_kana": [OTHER_CLASS, int(to_units(UNKNOWN_KANA_COST))],
        "unknown_character": [noun, int(to_units(UNKNOWN_CHARACTER_COST))],
        "class_words": _class_words(vocabulary, class_pos, float(costs[0])),
        "class_pos": class_pos,
        **vector_settings,
    }
    return arrays, settings


def _without_twins(lexicon: pa.Table) -> pa.Table:
    """Leave out an unseen word if one far cheaper writes the same text: it adds no surface."""
    if not len(lexicon):
        return lexicon
    same = [pc.equal(lexicon[name][1:], lexicon[name][:-1]) for name in ("reading", "surface")]
    starts = np.append(True, ~np.asarray(pc.and_(*same)))
    costs = np.asarray(lexicon["cost"])
    cheapest = np.minimum.reduceat(costs, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    is_seen = np.asarray(lexicon["word_id"]) != UNKNOWN_ID
    is_classless = np.asarray(lexicon["class_id"]) == OTHER_CLASS
    return lexicon.filter(is_seen | (costs <= cheapest + np.where(is_classless, 0, TWIN_MARGIN)))


def _written(vocabulary: pa.Table) -> pa.Table:
    # Digits and Latin words are classes, and the lattice has no key for a character past U+FFFF.
    unfit = pc.match_substring_regex(vocabulary["word"], r"[0-9A-Za-z\x00\x{10000}-\x{10FFFF}]")
    words = vocabulary.filter(pc.invert(unfit)).sort_by([("count", "descending")])[:WRITTEN_WORDS]
    return words.rename_columns({"word": "surface", "id": "word_id"})


def _class_words(
    vocabulary: pa.Table, class_pos: list[str], unknown_cost: float
) -> dict[str, list[int]]:
    """The id, class and cost of `<num>` and its like, also where the corpus has none."""
    names = pa.array([word for word, _ in CLASS_WORDS])
    rows = vocabulary.filter(pc.is_in(vocabulary["word"], names)).to_pylist()
    found = {(row["word"], row["pos"]): (row["id"], row["class_id"], row["cost"]) for row in rows}
    described = {}
    for word, pos in CLASS_WORDS:
        word_class = class_pos.index(pos) if pos in class_pos else OTHER_CLASS
        word_id, word_class, cost = found.get((word, pos), (UNKNOWN_ID, word_class, unknown_cost))
        described[word] = [word_id, word_class, int(to_units(cost))]
    return described
