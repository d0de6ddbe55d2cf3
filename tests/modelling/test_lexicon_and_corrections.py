import re
from pathlib import Path

import pyarrow.compute as pc
import pytest

from kanaforge import Converter
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.tokens import annotated
from kanaforge_schemas.tables import LEXICON

SAMPLE = Path(__file__).parents[2] / "sample"


@pytest.fixture(scope="module")
def corrected(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    files = {
        "text.txt": (SAMPLE / "everyday.txt").read_text()
        + "その機械は新しい。\n機械を使う。\n" * 20
        + "ザルポネッタを食べた。\n彼は雲母坂峠（きらざかとうげ）を越えた。\n",
        "fixes.txt": "その/その 器械/きかい は/は 新しい/あたらしい\n"
        "星導/ほししるべ を/を 見る/みる\n",
        "words.skk": ";; -*- coding: utf-8 -*-\nかなふぉ /仮名鍛冶/\nぬるぽg /滑歩/\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return build(
        *("--text", folder / "text.txt", "--annotated", folder / "fixes.txt"),
        *("--dictionary", folder / "words.skk"),
    )


@pytest.fixture(scope="module")
def lexicon(corrected):
    return ModelTables.open(corrected).read(LEXICON)


def entries(lexicon, reading):
    return lexicon.filter(pc.equal(lexicon["reading"], reading)).to_pylist()


@pytest.mark.parametrize(
    ("reading", "surface"),
    [
        *[
            ("わたし", "私"),
            ("にほん", "日本"),
            ("あした", "明日"),
            ("いう", "言う"),
            ("なに", "何"),
        ],
        *[
            ("はなぢ", "鼻血"),
            ("ぽん", "本"),
            ("ぼん", "本"),
            ("はつか", "20日"),
            ("およが", "泳が"),
        ],
        *[("ざるぽねった", "ザルポネッタ"), ("きらざかとうげ", "雲母坂峠")],
    ],
)
def test_readings_that_people_type_are_cheap(lexicon, reading, surface):
    costs = [row["reading_cost"] for row in entries(lexicon, reading) if row["surface"] == surface]
    assert min(costs) < 1.5


def test_a_frequent_noun_may_be_voiced(lexicon):
    assert ("機械", "voiced") in {(e["surface"], e["origin"]) for e in entries(lexicon, "ぎかい")}


@pytest.mark.parametrize("reading", ["きごう", "かぶしきがいしゃ", "で", "の"])
def test_no_symbol_is_written_for_kana(lexicon, reading):
    surfaces = [row["surface"] for row in entries(lexicon, reading)]
    assert surfaces
    assert not [surface for surface in surfaces if re.search(r"[\W_]|^ゝ", surface)]


def test_corrections_win_over_the_corpus(corrected):
    convert = Converter.load(corrected).convert
    assert convert("そのきかいはあたらしい") == "その器械は新しい"
    assert convert("きかいをつかう") == "機械を使う"
    assert convert("ほししるべをみる") == "星導を見る"
    assert convert("かなふぉをつかう") == "仮名鍛冶を使う"


def test_an_skk_stem_is_offered(lexicon):
    assert [row["surface"] for row in entries(lexicon, "ぬるぽぐ")] == ["滑歩ぐ"]


def test_annotated_tokens_are_cut_into_the_corpus_words():
    result = annotated.tokenize(["私は/わたしは 渡せ/わたせ ない/ない"])
    forms = [result.forms[token] for token in result.tokens]
    assert [(form.word, form.reading) for form in forms] == [
        *[("私", "わたし"), ("は", "は"), ("渡せ", "わたせ"), ("ない", "ない")]
    ]


def test_a_model_carries_its_dictionary_s_notices(corrected):
    folder = corrected / "current/licenses"
    assert "UniDic Consortium" in (folder / "SudachiDict-LEGAL.txt").read_text()
    assert "words.skk" in (folder / "NOTICE.txt").read_text()
