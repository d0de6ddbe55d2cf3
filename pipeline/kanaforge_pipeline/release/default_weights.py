"""The reranking weights of a model that is built without `--dev`, and the start for one with."""

from kanaforge.weights import RerankingWeights

# Fitted on the reference model: see docs/figures.md.
DEFAULT_WEIGHTS = RerankingWeights(
    bigram_weight=0.95,
    unknown_bigram_weight=0.85,
    length_weight=0.55,
    ngram_weight=0.75,
    features={
        "narrowness": 0.9,
        "rare_script": 0.8,
        "kana_for_kanji": 0.8,
        "kanji_for_kana": -1.5,
        "nonstandard_kanji": 1.0,
        "skip_gram": 0.4,
        "skip_gram_far": 0.4,
        "skip_gram_adjacent": 0.25,
        "skip_gram_function": 0.15,
        "content_pairs": 0.3,
        "adjective_pairs": 0.3,
        "predicate_collocations": 0.6,
        "collocations": 0.25,
        "characters": 0.2,
        "class_sequence": 0.15,
        "mixed_numerals": 0.5,
        "hiragana_run": 0.6,
        "opening": -0.4,
        "few_sources": 0.5,
        "short_few_sources": 1.5,
        "short_unseen_words": 3.0,
        "unseen_words": 0.7,
        "names": 0.35,
        "addressed_names": -2.0,
        "particles": -0.4,
        "kana_adverbs": -1.6,
        "digits": 2.5,
    },
)
