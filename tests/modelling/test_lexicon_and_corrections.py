import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from kanaforge import Converter
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.lexicon.kanji import KanjiReadings
from kanaforge_pipeline.lexicon.rows import Origin, rows
from kanaforge_pipeline.lexicon.sound_changes import spelled_voicings
from kanaforge_pipeline.tokens import annotated
from kanaforge_schemas.tables import LEXICON

SAMPLE = Path(__file__).parents[2] / "sample"


@pytest.fixture(scope="module")
def corrected(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    files = {
        "text.txt": (SAMPLE / "everyday.txt").read_text()
        + "その機械は新しい。\n機械を使う。\n" * 20
        + "ザルポネッタを食べた。\n彼は雲母坂峠（きらざかとうげ）を越えた。\n"
        + "よい機会（はずみ）が来た。\n朝霧遥拝（ごめんなさい）と書いた。\n"
        + "敵を射留（いと）めた。\nQXZの資料を読む。\n新しいQXZを買う。\n"
        + "大人は会社で市場の話をする。\n" * 30,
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
        *[("きゅーえっくすぜっと", "QXZ"), ("でぃーぶいでぃー", "DVD"), ("てぢかい", "手近い")],
    ],
)
def test_readings_that_people_type_are_cheap(lexicon, reading, surface):
    costs = [row["reading_cost"] for row in entries(lexicon, reading) if row["surface"] == surface]
    assert min(costs) < 1.5


@pytest.mark.parametrize(
    ("reading", "surface"),
    [
        *[("ぢつりょく", "実力"), ("ぢゅうりょく", "重力"), ("みづぎ", "水着"), ("ぎかい", "機械")],
        *[("はずみ", "機会"), ("ごめんなさい", "朝霧遥拝"), ("いと", "射留")],
        ("でぃーぶいでぃー", "dvd"),
    ],
)
def test_no_rule_or_gloss_gives_a_reading_that_no_one_types(lexicon, reading, surface):
    assert surface not in [row["surface"] for row in entries(lexicon, reading)]


def test_a_reading_that_sudachi_never_picks_is_priced_by_its_kind(lexicon):
    def cost(reading, surface):
        rows = [row for row in entries(lexicon, reading) if row["surface"] == surface]
        return min(row["word_cost"] + row["reading_cost"] for row in rows)

    assert cost("いちば", "市場") < cost("しじょう", "市場") + 4
    assert cost("がいしゃ", "会社") > cost("かいしゃ", "会社")
    assert cost("うし", "大人") > cost("おとな", "大人") + 4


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


@pytest.mark.parametrize(
    ("surface", "sounds", "reported", "spelled", "is_standard"),
    [
        ("間近", ["ま", "ちか"], "まじか", "まぢか", True),
        ("鼻血", ["はな", "ち"], "はなじ", "はなぢ", True),
        ("存知", ["ぞん", "ち"], "ぞんじ", "ぞんぢ", False),
        ("稲妻", ["いな", "つま"], "いなずま", "いなづま", False),
    ],
)
def test_the_standard_spelling_of_a_voiced_reading_is_the_likelier(
    surface, sounds, reported, spelled, is_standard
):
    heard = {"reading": reported, "surface": surface, "pos": "名詞", "lemma": surface}
    known = rows(pa.Table.from_pylist([heard]), Origin.CORPUS, heard=[10])
    kanji = KanjiReadings(pa.table({"surface": list(surface), "reading": sounds}))
    (added,) = spelled_voicings(known, kanji).to_pylist()
    assert added["reading"] == spelled
    assert added["heard"] > 100 if is_standard else added["heard"] < 1
