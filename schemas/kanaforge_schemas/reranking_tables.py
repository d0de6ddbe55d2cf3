"""The tables that only reranking reads."""

import pyarrow as pa

from kanaforge_schemas.table import Column, Table
from kanaforge_schemas.tables import cost_table
from kanaforge_schemas.traits import FORMAT_1_TRAITS, TRAITS

_VECTORS = (
    Column("vector", pa.list_(pa.float32()), "The input vector, for its use as a neighbour."),
    Column(
        "output_vector", pa.list_(pa.float32()), "For its use as the word that is scored.", since=2
    ),
)

EMBEDDINGS = Table(
    "reranking/embeddings",
    "Skip-gram vectors: words by falling frequency, then single kanji. A word without a row is "
    "the mean of its first three kanji. Either way, the vector of its part of speech is added. A "
    "word's score is the sum, over its neighbours, of the element-wise product of its output "
    "vector, the slot's vector and the neighbour's input vector.",
    (
        Column("lemma", pa.string(), "A dictionary form, a function word's spelling, or a kanji."),
        Column("is_kanji", pa.bool_(), "True for a kanji as a part of words."),
        *_VECTORS,
    ),
)

POS_EMBEDDINGS = Table(
    "reranking/pos_embeddings",
    "What each part of speech adds to a word's skip-gram vectors.",
    (Column("pos", pa.string(), "Sudachi's part of speech."), *_VECTORS),
)

SLOT_EMBEDDINGS = Table(
    "reranking/slot_embeddings",
    "The skip-gram's vector for each place where a neighbour can stand.",
    (
        Column(
            "distance",
            pa.int32(),
            "Negative to the left. In words without a link; with one, in content words, where 3 "
            "stands for 4 too.",
        ),
        Column(
            "link",
            pa.int32(),
            "The word after the left one of the pair: 1 to 24 for a function word in that row of "
            "`reranking/embeddings`, 25 for a content word, 0 for any other. Null in the four "
            "slots of the adjacent words.",
        ),
        Column("vector", pa.list_(pa.float32()), "The weight of each dimension."),
    ),
)

COLLOCATIONS = Table(
    "reranking/collocations",
    "Content words with at most one other between them, in either order, that a sample of the "
    "corpus has at least twice and three times as often as chance would have it.",
    (
        Column("lemma1", pa.string(), "One word's dictionary form."),
        Column("lemma2", pa.string(), "The other's."),
        Column("count", pa.int64(), "How often the sample has the pair."),
        Column("cost", pa.float32(), "-ln of that count over the expected one, smoothed."),
    ),
)

WORD_TRAITS = Table(
    "reranking/word_traits",
    "One row for each vocabulary id. Each column, summed over a path's words, is a feature. "
    "A word's variants are the words with the same standard spelling in Sudachi's dictionary.",
    (
        Column("id", pa.int32(), "Vocabulary id."),
        *(
            Column(name, pa.float32(), description, since=1 if place < FORMAT_1_TRAITS else 2)
            for place, (name, description) in enumerate(TRAITS.items())
        ),
    ),
    sorted_by=("id",),
)

CHARACTER_COSTS = {
    order: cost_table(
        f"reranking/characters/{order}gram",
        order,
        f"character {order}-grams of a sample of the corpus",
        "Code point of character {}; 0 is `<eos>`, and -1 any character without a row.",
    )
    for order in (1, 2, 3, 4)
}

CLASS_SEQUENCE_COSTS = {
    order: cost_table(
        f"reranking/classes/{order}gram",
        order,
        f"class {order}-grams of a sample of the corpus",
        "Class of word {}; -1 is any class without a row.",
    )
    for order in (1, 2, 3)
}
