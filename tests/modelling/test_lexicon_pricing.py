import numpy as np
import pyarrow as pa
import pytest

from kanaforge_pipeline.lexicon.kanji import KanjiReadings
from kanaforge_pipeline.lexicon.rows import Origin, as_nouns, numbered, rows
from kanaforge_pipeline.lexicon.unseen import MAX_COUNT, expected_counts
from kanaforge_pipeline.ngrams.estimating.class_model import allow_dropped_particles
from kanaforge_pipeline.tokens.vocabulary.classes import WORD_CLASSES, assign_classes

WORDS = "学/がく 校/こう 青/あお 空/そら 井/い 上/うえ 受け/うけ 付け/つけ 人/ひと"


@pytest.mark.parametrize(
    ("surface", "parts"),
    [
        ("学校", "がっ こう"),
        ("青空", "あお ぞら"),
        ("井上", "いの うえ"),
        ("受付", "うけ つけ"),
        ("受け付け", "う け つ け"),
        ("人々", "ひと びと"),
    ],
)
def test_a_reading_is_shared_out_among_its_kanji(surface, parts):
    surfaces, readings = zip(*(word.split("/") for word in WORDS.split()), strict=True)
    kanji = KanjiReadings(pa.table({"surface": surfaces, "reading": readings}))
    assert kanji.align(surface, parts.replace(" ", "")) == parts.split()
    assert kanji.align(surface, "すくーる") is None


def test_unseen_words_are_expected_as_often_as_a_second_corpus_has_them():
    chance = np.random.default_rng(0)
    is_term = np.arange(40_000) % 2 == 0
    rates = chance.gamma(0.5, np.where(is_term, 1.0, 0.05))
    counts, second_corpus = chance.poisson(rates), chance.poisson(rates)
    surfaces = pa.array([f"語{number:05}" for number in range(len(rates))])
    entries = rows(as_nouns(surfaces, surfaces), Origin.DICTIONARY, heard=counts, is_term=is_term)
    bounded = expected_counts(entries, counts, numbered(entries["surface"]))
    expected = bounded / (1 - bounded / MAX_COUNT)
    for group in (is_term, ~is_term):
        unseen = group & (counts == 0)
        assert expected[unseen].sum() == pytest.approx(second_corpus[unseen].sum(), rel=0.15)


def test_words_that_form_compounds_get_classes_of_their_own():
    noun, suffix = "名詞,普通名詞,一般", "接尾辞,名詞的,一般"
    common = [(f"語{number}", noun) for number in range(WORD_CLASSES)]
    rarer = [("待ち", noun), ("場", suffix), ("図書館", noun)]
    words, tags = zip(("<eos>", ""), *common, *rarer, strict=True)
    counts = np.array([[1000] * (1 + len(common)) + [200] * len(rarer)])
    classes, ids = assign_classes(pa.table({"word": words, "pos": tags}), counts)
    assert classes["word"].take(ids[-3:]).to_pylist() == ["待ち", "場", ""]


def test_only_a_verb_after_a_noun_is_made_cheaper_for_speech():
    costs = np.array([[3.0, 3.0, -2.0], [3.0, 3.0, -1.0], [-1.0, -1.0, 3.0]])
    capped = allow_dropped_particles(costs, ["名詞,普通名詞,一般", "動詞,一般,五段-バ行", "助詞"])
    assert capped.tolist() == [[3.0, 0.5, -2.0], *costs[1:].tolist()]
