"""What the counts say of each word: how widely it is used, and how usual its spelling is."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.text.kana import KANJI
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.lexicon.rows import matches, numbered
from kanaforge_pipeline.lexicon.writing import WrittenLexicon
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.settings import SourceKind
from kanaforge_pipeline.storage.parquet import Columns, WrittenFile, read_table, write_table
from kanaforge_pipeline.tokens.vocabulary.words import Vocabulary, load_vocabulary
from kanaforge_schemas.reranking_tables import WORD_TRAITS

# How much of a source's distribution is taken from the whole corpus's, for words that it lacks.
_SMOOTHING = 0.3
# A smaller source says little about which words it would not use.
_TELLING_TOKENS = 1e5
# Occurrences outside Aozora Bunko that every word is taken to have.
_MODERN_PRIOR = 0.7


def write_traits(job: Job, lexicon: WrittenLexicon, parameters: Parameters) -> WrittenFile:
    settings, vocabulary = job.settings, load_vocabulary(job.folder)
    entries = read_table(lexicon.standards)
    standards = standard_spellings(entries, entries["word_id"].to_numpy(), len(vocabulary))
    weights = dict(zip(settings.source_names, parameters.weights_at(1), strict=True))
    corpus = {name: kind for name, kind in settings.source_kinds.items() if kind != "annotated"}
    return write_table(job.folder, WORD_TRAITS, word_traits(vocabulary, standards, weights, corpus))


def standard_spellings(entries: pa.Table, word_ids: NDArray[np.int32], words: int) -> pa.Array:
    """For each vocabulary id, the standard spelling of its commonest entry, or null."""
    usable = np.flatnonzero((word_ids >= 0) & np.asarray(pc.not_equal(entries["standard"], "")))
    usable = usable[np.argsort(np.asarray(entries["heard"])[usable], kind="stable")]
    rows = np.full(words, -1)
    rows[word_ids[usable]] = usable  # the last one stays
    return entries["standard"].take(pa.array(rows, mask=rows < 0))


def word_traits(
    vocabulary: Vocabulary,
    standards: pa.Array,
    weights: dict[str, float],
    corpus_sources: Mapping[str, SourceKind],
) -> Columns:
    """The columns of `word_traits`. `standards` has each word's standard spelling, or null."""
    by_source = {name: vocabulary.column(f"count_{name}") for name in weights}
    counts = sum((weight * by_source[name] for name, weight in weights.items()), np.zeros(1))
    shares = counts / counts.sum()
    narrowness, total = np.zeros(len(counts)), 1e-9
    for name in sorted(corpus_sources):
        if tokens := by_source[name].sum():
            ratio = (1 - _SMOOTHING) * by_source[name] / tokens / shares + _SMOOTHING
            say = np.sqrt(weights[name]) * tokens / (tokens + _TELLING_TOKENS)
            narrowness, total = narrowness - say * np.log(ratio), total + say
    users = np.full(len(counts), float(max(len(corpus_sources), 1)))
    for name in corpus_sources:
        users -= (by_source[name] == 0) * min(by_source[name].sum() / _TELLING_TOKENS, 1)
    users = users.clip(1)
    occurrences = vocabulary.column("count")
    literary = sum(by_source[name] for name, kind in corpus_sources.items() if kind == "aozora")
    if np.sum(literary) == occurrences.sum():  # then it tells no word from another
        literary = 0

    words, lemmas = vocabulary.table["word"], vocabulary.table["lemma"]
    spellings = pc.if_else(pc.equal(lemmas, ""), words, lemmas)
    standards = pc.coalesce(standards, spellings)
    variants = numbered(standards)
    has_kanji = matches(words, f"[{KANJI}]")
    all_counts = np.bincount(variants, counts).take(variants)
    kanji_counts = np.bincount(variants, counts * has_kanji).take(variants)
    kanji_share = (kanji_counts + 0.5) / (all_counts + 1) * (kanji_counts > 0)
    return {
        "id": np.arange(len(counts)),
        "narrowness": narrowness / total,
        "rare_script": -np.log(np.where(has_kanji, kanji_share, 1 - kanji_share)),
        "kana_for_kanji": np.sqrt(kanji_share) * ~has_kanji,
        "kanji_for_kana": 1.0 * (has_kanji & (kanji_share < 0.9)),
        "nonstandard_kanji": 1.0 * (has_kanji & np.asarray(pc.not_equal(standards, spellings))),
        "few_sources": np.log(users.max() / users),
        "literary": np.log(
            (occurrences + _MODERN_PRIOR) / (occurrences - literary + _MODERN_PRIOR)
        ),
    }
