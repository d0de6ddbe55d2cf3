"""Groups words into the classes that an unknown bigram falls back to."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.text.kana import HIRAGANA, KANJI
from kanaforge_schemas.words import EOS, EOS_ID, OTHER_CLASS

# The commonest words behave unlike the rest of their part of speech, and have counts to show it.
WORD_CLASSES = 500
# So do the words that form compounds: 町 follows a place name, and 待ち an action.
AFFIX_CLASSES = 450
MIN_WORD_CLASS_COUNT = 100
# A rarer part of speech would widen the class table and learn little.
MIN_POS_SHARE = 2e-6


def assign_classes(
    words: pa.Table, counts: NDArray[np.int64]
) -> tuple[pa.Table, NDArray[np.int32]]:
    """The `classes` table and each word's class, given a row of counts for each source."""
    total = counts.sum(axis=0)
    tagged = np.asarray(pc.not_equal(words["pos"], ""))
    # Ranked by the share within each source, so that a large source does not choose alone.
    share = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e6)).sum(axis=0)
    frequent, others = np.split(np.argsort(-share * tagged, kind="stable"), [WORD_CLASSES])
    frequent = np.append(frequent, others[_may_be_affix(words)[others]][:AFFIX_CLASSES])
    frequent = frequent[tagged[frequent] & (total[frequent] >= MIN_WORD_CLASS_COUNT)]

    tags = words["pos"].combine_chunks().dictionary_encode()
    tag_counts = np.bincount(tags.indices, total * tagged)
    common_tags = tags.dictionary.filter(tag_counts > MIN_POS_SHARE * total.sum()).sort()

    first_tag = OTHER_CLASS + 1
    found = pc.add(pc.index_in(words["pos"], common_tags), first_tag)
    classes = np.array(found.fill_null(OTHER_CLASS), np.int32)
    classes[frequent] = first_tag + len(common_tags) + np.arange(len(frequent))
    classes[EOS_ID] = EOS_ID
    pos = ["", "", *common_tags.to_pylist(), *words["pos"].take(frequent).to_pylist()]
    word = [EOS, "", *[""] * len(common_tags), *words["word"].take(frequent).to_pylist()]
    return pa.table({"class_id": np.arange(len(pos)), "pos": pos, "word": word}), classes


def _may_be_affix(words: pa.Table) -> NDArray[np.bool_]:
    """Sudachi tags many affixes as plain nouns, so nouns of one kanji count too."""
    is_short = pc.match_substring_regex(words["word"], f"^[{KANJI}][{HIRAGANA}]?$")
    is_short_noun = pc.and_(is_short, pc.starts_with(words["pos"], "名詞,普通名詞"))
    return np.asarray(pc.or_(is_short_noun, pc.match_substring_regex(words["pos"], "^接[頭尾]辞")))
