"""The tables of the language model and the lexicon. Every cost is -ln of a probability."""

import pyarrow as pa

from kanaforge_schemas.table import Column, Table
from kanaforge_schemas.words import MAX_ORDER

_COUNT_COLUMNS = (
    Column("count", pa.int64(), "Occurrences in all sources, held-out text excluded."),
    Column("count_<source>", pa.int64(), "Occurrences in the source <source>."),
)
_POS = "Sudachi's part of speech, levels joined by commas; empty for the whitespace tokenizer."


def _history_first(prefix: str, order: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{place}" for place in [*range(order - 1, 0, -1), order])


def _counts(order: int) -> Table:
    places = range(1, order + 1)
    return Table(
        f"counts/{order}gram",
        f"Exact {order}-gram counts. Each sentence is counted as `<eos> w1 … wn <eos>`.",
        (
            *(Column(f"w{i}", pa.string(), f"Spelling of word {i}.") for i in places),
            *(Column(f"pos{i}", pa.string(), f"Of word {i}: {_POS}") for i in places),
            *_COUNT_COLUMNS,
        ),
        sorted_by=tuple(
            name
            for pair in zip(_history_first("w", order), _history_first("pos", order), strict=True)
            for name in pair
        ),
    )


def cost_table(name: str, order: int, subject: str, id_description: str) -> Table:
    return Table(
        name,
        f"Interpolated modified Kneser-Ney costs of the {subject}, as far as pruning kept them. "
        "An n-gram without a row costs its history's `backoff` (0 if the history has no row) "
        "plus its cost at the next lower order.",
        (
            *(Column(f"id{i}", pa.int32(), id_description.format(i)) for i in range(1, order + 1)),
            Column("cost", pa.float32(), "-ln P(the last | those before it)."),
            Column("lower_cost", pa.float32(), "The same at the next lower order."),
            Column("backoff", pa.float32(), "-ln of the lower order's weight after this history."),
        ),
        sorted_by=_history_first("id", order),
    )


COUNTS = {order: _counts(order) for order in range(1, MAX_ORDER + 1)}
COSTS = {
    order: cost_table(
        f"costs/{order}gram", order, f"{order}-grams", "Vocabulary id of word {}; -1 is `<unk>`."
    )
    for order in range(1, MAX_ORDER + 1)
}

VOCABULARY = Table(
    "vocabulary",
    "One row for each counted word: `<eos>` first, then by spelling and part of speech.",
    (
        Column("id", pa.int32(), "The row number, which the other tables refer to."),
        Column("word", pa.string(), "Spelling. Numbers and Latin words are classes, as `<num>`."),
        Column("pos", pa.string(), _POS),
        Column("lemma", pa.string(), "Dictionary form of a content word; otherwise empty."),
        Column("class_id", pa.int32(), "The word's row in `classes`."),
        *_COUNT_COLUMNS,
    ),
    sorted_by=("id",),
)

CLASSES = Table(
    "classes",
    "The classes that an unknown bigram falls back to: parts of speech, and frequent words.",
    (
        Column("class_id", pa.int32(), "The row number."),
        Column("pos", pa.string(), _POS),
        Column("word", pa.string(), "The word that has this class to itself; otherwise empty."),
    ),
    sorted_by=("class_id",),
)

CLASS_COSTS = Table(
    "costs/classes",
    "The class bigram model, for every pair of classes.",
    (
        Column("left", pa.int32(), "Class of the first word."),
        Column("right", pa.int32(), "Class of the second word."),
        Column("cost", pa.float32(), "-ln P(right | left) + ln P(right), over distinct bigrams."),
    ),
    sorted_by=("left", "right"),
)

LEXICON = Table(
    "lexicon",
    "What each reading can be written as. An entry costs word_cost + reading_cost + penalty.",
    (
        Column("reading", pa.string(), "In hiragana."),
        Column("surface", pa.string(), "The text that is written."),
        Column("pos", pa.string(), _POS),
        Column("lemma", pa.string(), "Dictionary form of a content word; otherwise empty."),
        Column("word_id", pa.int32(), "Vocabulary id; -1 if the corpus does not have the word."),
        Column("class_id", pa.int32(), "The word's row in `classes`."),
        Column(
            "word_cost",
            pa.float32(),
            "-ln P(word): that of `costs/1gram`, smoothed by what the dictionary says of the word.",
        ),
        Column("reading_cost", pa.float32(), "-ln P(reading | word)."),
        Column("penalty", pa.float32(), "Added for a kind of entry that people seldom mean."),
        Column(
            "origin",
            pa.string(),
            "Where the reading comes from: `dictionary` (Sudachi's), `corpus`, `gloss` (ruby or "
            "parentheses), `extra` or `okurigana` (a --dictionary), or a rule: `typed`, `number`, "
            "`acronym`.",
        ),
    ),
    sorted_by=("reading", "surface", "pos"),
)

SENTENCES = Table(
    "sentences",
    "Every sentence that was counted or held out.",
    (
        Column("source", pa.string(), "Name of the source."),
        Column("title", pa.string(), "Title of the document."),
        Column("held_out", pa.bool_(), "True if the counts have not seen the sentence."),
        Column("text", pa.string(), "The cleaned sentence."),
        Column(
            "word_ids", pa.list_(pa.int32()), "Its vocabulary ids, without `<eos>`; -1 if none."
        ),
        Column("lengths", pa.list_(pa.int32()), "Each word's characters, with spaces before it."),
    ),
)
