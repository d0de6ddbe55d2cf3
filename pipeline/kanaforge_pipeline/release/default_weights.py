"""The reranking weights that a build starts from."""

from kanaforge.weights import RerankingWeights

SELDOM_TESTED = ("skip_gram_adjective", "addressed_names")
"""Test sets and held-out text have too few cases of these. Their weights come from generated
cases alone, and a build keeps them."""

# The others were fitted on the reference model's test sets; the benchmark's `accuracy` does it.
DEFAULT_WEIGHTS = RerankingWeights(
    bigram_weight=0.72,
    unknown_bigram_weight=0.53,
    length_weight=0.66,
    ngram_weight=0.72,
    features={
        "narrowness": 0.61,
        "rare_script": 0.49,
        "kana_for_kanji": 0.45,
        "kanji_for_kana": -0.25,
        "nonstandard_kanji": 0.12,
        "few_sources": -0.04,
        "literary": 0.34,
        "skip_gram": 0.45,
        "skip_gram_far": 0.6,
        "skip_gram_adjacent": 0.32,
        "skip_gram_function": 0.16,
        "skip_gram_adjective": 2.0,
        "content_pairs": 0.27,
        "adjective_pairs": 0.6,
        "predicate_collocations": 0.47,
        "collocations": 0.35,
        "adverb_collocations": -0.24,
        "characters": 0.14,
        "class_sequence": 0.15,
        "mixed_numerals": 0.41,
        "opening": -0.41,
        "closing": 0.54,
        "after_adverb": -0.2,
        "unseen_costs": 0.07,
        "short_few_sources": 2.38,
        "short_unseen_words": 3.14,
        "short_length": 1.96,
        "lone_noun": -2.11,
        "lone_name": 0.69,
        "lone_affix": 1.29,
        "unseen_words": 0.11,
        "names": 0.7,
        "addressed_names": -2.0,
        "particles": 0.4,
        "kana_adverbs": -0.45,
        "digits": 3.02,
    },
)
