from datetime import datetime

import pytest

from kanaforge import RerankingWeights
from kanaforge.extras.extras import Extras

NEW_YEARS_EVE = datetime(2031, 12, 31, 15, 4)  # a Wednesday


def offered(reading, surfaces=(), ending="", now=NEW_YEARS_EVE):
    return [surface for surface, _ in Extras(lambda: now).candidates(reading, surfaces, ending)]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("きょう", {"2031/12/31", "2031年12月31日", "令和13年12月31日", "12月31日(水)", "水曜日"}),
        ("あした", {"2032-01-01", "1月1日", "木曜日"}),
        ("おととい", {"12月29日"}),
        ("らいげつ", {"1月", "2032年1月"}),
        ("せんげつ", {"11月", "2031/11"}),
        ("きょねん", {"2030年", "令和12年"}),
        ("いま", {"15:04", "15時4分", "午後3時4分"}),
        ("にちじ", {"2031/12/31 15:04"}),
    ],
)
def test_dates_follow_the_clock(reading, expected):
    assert expected <= set(offered(reading))


def test_an_era_begins_on_its_day():
    eve = datetime(2019, 4, 30)
    assert "平成31年4月30日" in offered("きょう", now=eve)
    assert "令和元年5月1日" in offered("あした", now=eve)


@pytest.mark.parametrize(
    ("surface", "expected"),
    [
        ("1989年", ["昭和64年", "平成元年"]),
        ("２０２４年に", ["令和6年に"]),
        ("平成3年", ["1991年"]),
        ("昭和二十年の", ["1945年の"]),
        ("令和元年", ["2019年"]),
        ("1600年", []),
        ("平成の年", []),
        ("30年", []),
    ],
)
def test_years_in_and_out_of_eras(surface, expected):
    found = Extras().candidates("ねん", [surface])
    assert [each for each, kind in found if kind == "date"] == expected


@pytest.mark.parametrize(
    ("reading", "surface", "expected"),
    [
        ("ひだりやじるし", "左矢印", {"←", "⬅️"}),
        ("かっこ", "括弧", {"「」", "【】", "（）"}),
        ("ゆうびん", "郵便", {"〒"}),
        ("すし", "寿司", {"🍣"}),
        ("ねこ", "猫", {"🐈", "🐱"}),
        ("がっぱ", "合羽", {"ｶﾞｯﾊﾟ"}),
        ("21", "21", {"２１", "㉑"}),
        ("３", "３", {"3", "③", "Ⅲ"}),
        ("usb", "usb", {"USB", "ｕｓｂ", "ＵＳＢ"}),
        ("かぶ", "株", {"㈱", "㊑"}),
        ("きろ", "帰路", {"㌔"}),
    ],
)
def test_symbols_emoji_and_forms(reading, surface, expected):
    assert expected <= set(offered(reading, [surface]))


def test_particles_stay():
    assert "12月31日は" in offered("きょうは", ["今日は"], "は")
    assert "🍣を" in offered("すしを", ["寿司を"], "を")


def test_an_ordinary_word_has_only_its_half_width_form():
    assert offered("わたる", ["渡る"]) == ["ﾜﾀﾙ"]


def test_a_pattern_keeps_the_form_and_not_the_day():
    chosen = Extras(lambda: NEW_YEARS_EVE).to_pattern("あしたの", "1月1日(木)の")
    assert Extras(lambda: datetime(2032, 3, 9)).from_pattern(chosen) == "3月10日(水)の"
    assert Extras().to_pattern("きょうと", "京都") == "京都"
    assert Extras().to_pattern("いまだ", "今田1") == "今田1"


@pytest.mark.parametrize(
    ("reading", "extra"),
    [
        ("ひだりうえやじるし", "↖"),
        ("かぎかっこ", "「」"),
        ("あかいはーと", "❤️"),
        ("ねこが", "🐈が"),
    ],
)
def test_a_name_is_one_segment_whose_extras_are_not_first(converter, reading, extra):
    (segment,) = converter.segments(reading)
    assert extra in segment[1:]


def test_an_era_and_its_year_are_one_segment(own_converter):
    own_converter.add_word("しょうわ", "昭和")
    assert "1991年に" in own_converter.segments("しょうわ66ねんに")[0]


@pytest.mark.parametrize("weights", [None, RerankingWeights()])
def test_a_symbol_is_among_the_k_best_for_its_name(own_converter, weights):
    paths = own_converter.k_best("ひだりやじるし", weights=weights)
    assert len(paths) <= 10 and paths[-1].surface == "←" == paths[-1].segments[0].surface
    assert paths == sorted(paths, key=lambda path: path.rerank_cost)
    assert paths[-1].unigram_cost == pytest.approx(sum(t.unigram_cost for t in paths[-1].tokens))
    assert weights is None or paths[-1].viterbi_cost == paths[-1].rerank_cost
    own_converter.suppress_word("ひだりやじるし", "←")
    assert own_converter.k_best("ひだりやじるし")[-1].surface == "⇐"


def test_a_learnt_symbol_is_first(own_converter):
    own_converter.learn([("ほし", "★")])
    assert own_converter.convert("ほし") == "★"
