"""The columns of `reranking/word_traits`, which the decoder must know without importing Arrow."""

TRAITS = {
    "narrowness": "Higher, the fewer of the sources use the word.",
    "rare_script": "-ln of the share of its variants that, like it, have kanji or have none.",
    "kana_for_kanji": "If it has no kanji, the square root of the share of its variants that do.",
    "kanji_for_kana": "1 if it has kanji and over a tenth of its variants have none.",
    "nonstandard_kanji": "1 if it has kanji and is not the standard spelling.",
    "few_sources": "-ln of the share of the sources that use the word.",
    "literary": "-ln of the share of its occurrences that are not in Aozora Bunko.",
}
FORMAT_1_TRAITS = 5
"""Format 1 has only the first ones."""
TRAIT_NAMES = tuple(TRAITS)
