import random

import pytest

from kanaforge import Candidate, InputError
from kanaforge.conversion.candidates import CandidateFinder
from kanaforge.conversion.number_forms import number_forms


def first_segments(converter, reading, **steering):
    return converter.k_best(reading, **steering)[0].segments


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("なつはあつい", "夏は|暑い"),
        ("こどもたちはこうえんであそんでいる。", "子供たちは|公園で|遊んでいる|。"),
        ("らいねん、こうこうをそつぎょうします", "来年|、|高校を|卒業します"),
        ("おちゃをのむ", "お茶を|飲む"),
        ("2000えんになります", "2000円に|なります"),
        ("👨‍👩‍👧はUSB-Cをかった", "👨‍👩‍👧は|USB-Cを|買った"),
    ],
)
def test_segments_are_those_that_people_know(converter, reading, expected):
    assert "|".join(segment[0] for segment in first_segments(converter, reading)) == expected


def test_homophones_are_ranked_in_context_and_before_kana(converter):
    hot = first_segments(converter, "いたはあつい", fixed={(3, 6): "篤い"})[1]
    assert hot[:2] == ["篤い", "厚い"]
    assert hot.index("熱い") < hot.index("あつい") == hot.index("アツイ") - 1
    assert len(set(hot)) == len(hot)
    assert first_segments(converter, "なつはあつい", fixed={(3, 6): "篤い"})[1][1] == "暑い"


@pytest.mark.parametrize(("reading", "word"), [("でんわ", "電話"), ("じゅうしょ", "住所")])
def test_invented_compounds_come_after_words_and_kana(converter, reading, word):
    (segment,) = converter.segments(reading)
    kinds = [each.kind for each in segment.details]
    assert (segment[0], kinds[0], segment.details[0].cost) == (word, "word", 0)
    assert [each.surface for each in segment.details] == list(segment)
    assert {each.reading for each in segment.details} == {reading}
    assert kinds.index("hiragana") < kinds.index("katakana") < min(9, kinds.index("compound"))
    for surface in segment[: kinds.index("hiragana")]:
        assert converter.explain(reading, surface).token_count == 1


def test_a_list_has_one_order_however_it_is_read(converter):
    paged, whole = (converter.segments("こうえんで")[0] for _ in range(2))
    assert paged[:3] + paged[3:9] + paged[9:] == whole[::-1][::-1] == list(whole)
    assert whole[-1] == whole[len(whole) - 1]


def test_the_quick_way_gives_the_first_paths_segments(converter, readings):
    for reading in [*readings, "なつはあつい。" * 40]:
        assert converter.segments(reading) == first_segments(converter, reading)


def test_every_path_has_its_own_choice_first(converter):
    for path in converter.k_best("はしをわたる"):
        assert "".join(segment.candidates[0] for segment in path.segments) == path.surface


def test_rare_homophones_can_be_reached(converter):
    assert {"公園で", "講演で", "後援で", "高遠で"} <= set(
        first_segments(converter, "こうえんで")[0]
    )


def test_candidates_wait_until_they_are_asked_for(converter, monkeypatch):
    asked = []
    found = [Candidate("x", "なつは", "word", 0.0)]
    monkeypatch.setattr(CandidateFinder, "candidates", lambda *given: asked.append(given) or found)
    first, second = first_segments(converter, "なつはあつい")
    assert (first[0], second[0], bool(first), asked) == ("夏は", "暑い", True, [])
    assert (first[:1], first[:1], len(asked)) == (["x"], ["x"], 1)


@pytest.mark.parametrize(
    "surface", ["2万5030", "25030", "２５，０３０", "二万五千三十", "二五〇三〇"]
)
def test_the_forms_of_a_number(surface):
    forms = ["25030", "25,030", "２５０３０", "2万5030", "二万五千三十", "二五〇三〇"]
    assert number_forms(surface) == forms


@pytest.mark.parametrize("surface", ["", "007", "3.14", "万", "数", "9" * 17])
def test_what_is_no_plain_number_has_no_forms(surface):
    assert number_forms(surface) == []


def test_a_typed_number_offers_its_forms(converter):
    assert {"千五百円", "1,500円"} <= set(first_segments(converter, "1500えん")[0])


def test_boundaries_spans_and_fixed_choices_always_hold(converter, readings):
    seeded = random.Random(3)
    for reading in [each for each in readings if len(each) > 5] * 5:
        a, b, c, d, e = sorted(seeded.sample(range(len(reading) + 1), 5))
        steering = {"spans": [(a, b)], "boundaries": [c], "fixed": {(d, e): "あの𠮷1"}}
        paths = converter.k_best(reading, context="今日は", **steering)
        assert converter.convert(reading, context="今日は", **steering) == paths[0].surface
        for path in paths:
            written = {(segment.start, segment.end): segment.surface for segment in path.segments}
            assert (a, b) in written
            assert c in {end for _, end in written}
            assert written[d, e] == "あの𠮷1"


def test_a_fixed_choice_steers_its_neighbours(converter):
    assert converter.convert("なつはあつい", fixed={(0, 3): "板は"}) == "板は厚い"
    assert converter.convert("はしで", fixed={(2, 3): "を買った"}, context="新しい") == "箸を買った"
    assert converter.convert("はしで", fixed={(2, 3): "を渡ると"}, context="新しい") == "橋を渡ると"


def test_context_steers_and_is_not_returned(converter):
    assert converter.convert("あつい", context="昔の話だ。" * 1000 + "この板は") == "厚い"
    path = converter.k_best("あつい", context="今年の夏は")[0]
    assert (path.surface, path.token_count, path.tokens[0].start) == ("暑い", 1, 0)
    assert converter.convert("", context="夏は") == ""


@pytest.mark.parametrize(
    ("steering", "cause"),
    [
        ({"boundaries": [7]}, "position 7 is outside"),
        ({"boundaries": [-1]}, "position -1 is outside"),
        ({"spans": [(2, 2)]}, "must have 1 to"),
        ({"spans": [(0, 3), (2, 5)]}, "is cut at 2"),
        ({"spans": [(0, 3)], "fixed": {(0, 2): "夏"}}, "overlap"),
        ({"fixed": {(0, 3): "夏は"}, "boundaries": [1]}, "is cut at 1"),
        ({"fixed": {(0, 3): ""}}, "must be a str of 1 to"),
    ],
)
def test_impossible_steering_is_named(converter, steering, cause):
    with pytest.raises(InputError, match=cause):
        converter.convert("なつはあつい", **steering)
