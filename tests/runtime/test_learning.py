import pickle
import random
from datetime import datetime

import pytest

from kanaforge import Converter, InputError
from kanaforge.conversion.alignment import split_into_words
from kanaforge.user_words.learning import history


def pairs(segments):
    return [(segment.reading, segment.surface) for segment in segments]


def gap(converter, reading, surface):
    return (
        converter.explain(reading, surface).rerank_cost - converter.k_best(reading)[0].rerank_cost
    )


def test_any_choice_holds_alone_and_in_its_sentence(own_converter, readings):
    seeded = random.Random(5)
    for reading in list(filter(None, readings)) * 4:
        segments = own_converter.segments(reading)
        commit, number = pairs(segments), seeded.randrange(len(segments))
        others = [each for each in segments[number][1:12] if "\n" not in each]
        if not others:
            continue
        commit[number] = part, choice = segments[number].reading, seeded.choice(others)
        own_converter.learn(commit)
        written = "".join(surface for _, surface in commit)
        assert own_converter.convert(reading) == written
        assert own_converter.k_best(reading)[0].surface == written
        assert len(commit) == 1 or pairs(own_converter.segments(reading)) == commit
        assert own_converter.convert(part) == choice


def test_a_choice_is_a_preference_and_not_an_order(converter, own_converter):
    own_converter.learn([("あつい", "篤い")])
    assert own_converter.convert("あつい") == "篤い"
    assert own_converter.convert("あつい", context="ええと") == "篤い"
    assert own_converter.convert("なつはあつい") == "夏は暑い"
    sentence = "おもいはあつい", "思いは篤い"
    assert gap(own_converter, *sentence) < gap(converter, *sentence) - 2
    assert len(own_converter.k_best("あつい")) > 3


def test_a_short_choice_out_of_a_sentence_wins_alone_only_for_a_while(converter, own_converter):
    own_converter.learn([("おもいは", "思いは"), ("あつい", "篤い")])
    assert own_converter.convert("あつい") == "篤い"
    for _ in range(100):
        own_converter.learn([("は", "は")])
    assert own_converter.convert("あつい") == converter.convert("あつい")
    assert own_converter.convert("おもいはあつい") == "思いは篤い"


def test_an_old_answer_gives_way_to_what_the_user_writes_more_often(own_converter):
    own_converter.learn([("あつい", "篤い")])
    for _ in range(40):
        own_converter.learn([("ほん", "本")])
    assert own_converter.convert("あつい") == "篤い"
    for _ in range(3):
        own_converter.learn([("なつは", "夏は"), ("あつい", "暑い")])
    assert own_converter.convert("あつい") != "篤い"


def test_a_common_short_word_that_was_corrected_breaks_up_no_other(converter, own_converter):
    sentence = "ほんをよんでいました"
    own_converter.learn([("いま", "今"), ("す", "酢")])
    assert own_converter.convert("います") == "今酢"
    assert own_converter.convert(sentence) == converter.convert(sentence)


def test_each_context_keeps_its_own_choice(own_converter):
    own_converter.learn([("はし", "端")], context="机の")
    own_converter.learn([("はし", "嘴")], context="鳥の")
    assert own_converter.convert("はし", context="机の") == "端"
    assert own_converter.convert("はし", context="鳥の") == "嘴"
    assert own_converter.convert("はし") == "嘴"
    details = own_converter.segments("はし")[0].details
    assert [(each.surface, each.kind) for each in details[:2]] == [
        ("嘴", "learnt"),
        ("端", "learnt"),
    ]


def test_boundaries_are_learnt(own_converter):
    one = [("きょう", "今日"), ("はいしゃに", "歯医者に"), ("いく", "行く")]
    other = [("きょうは", "今日は"), ("いしゃにいく", "医者に行く")]
    for commit in (one, other, one):
        own_converter.learn(commit)
        assert pairs(own_converter.segments("きょうはいしゃにいく")) == commit
    assert own_converter.segments("きょうはいしゃにいく", boundaries=[1])[0].reading == "き"


def test_a_spelling_carries_over_and_becomes_a_habit(own_converter):
    own_converter.learn([("みてください", "見て下さい")])
    assert own_converter.convert("よんでください") == "読んで下さい"
    for verb in ["かい", "まっ", "とっ", "きい", "あけ", "しめ", "だし", "おき", "のん", "みせ"]:
        for _ in range(40):
            own_converter.learn([("は", "は")])
        written = own_converter.convert(reading := f"{verb}てください")
        own_converter.learn([(reading, written.replace("ください", "下さい"))])
    for _ in range(100):
        own_converter.learn([("は", "は")])
    assert own_converter.convert("はしってください") == "走って下さい"


@pytest.mark.parametrize(
    "commit",
    [
        [("ぬぽもりさんに", "沼歩杜さんに"), ("あう", "会う")],
        [("きのうぬぽもりさんにあった", "昨日沼歩杜さんに会った")],
        [("ﾇﾎﾟﾓﾘ", "沼歩杜")],
    ],
)
def test_a_new_word_is_learnt_for_new_sentences_and_stays(own_converter, commit):
    own_converter.learn(commit)
    for _ in range(60):
        own_converter.learn([("は", "は")])
    assert own_converter.convert("ぬぽもりがきた").startswith("沼歩杜が")


def test_a_new_word_ends_where_the_kana_shows():
    known = [((5, 7, "行く"), 8.0), ((0, 1, "木"), 9.0)]
    assert split_into_words("きらぼしへいく", "綺羅星へ行く", known) == [
        (0, 4, "綺羅星"),
        (4, 5, "へ"),
        (5, 7, "行く"),
    ]
    assert split_into_words("よろ", "どうぞよろしく", []) == [(0, 2, "どうぞよろしく")]


def test_old_choices_fade(converter, own_converter, monkeypatch):
    monkeypatch.setattr(history, "HALF_LIFE", 5)
    own_converter.learn([("あつい", "篤い")])
    assert own_converter.convert("あつい") == "篤い"
    for _ in range(60):
        own_converter.learn([("は", "は")])
    assert own_converter.convert("あつい") == converter.convert("あつい")


def test_a_correction_that_misleads_loses_its_gain(own_converter):
    own_converter.learn([("はし", "端")])
    trusted = gap(own_converter, "はしをかう", "端を買う")
    own_converter.learn([("はしを", "嘴を"), ("みる", "見る")], context="鳥の")
    assert gap(own_converter, "はしをかう", "端を買う") > trusted


def test_a_suppressed_word_stays_away_and_a_user_word_gives_way(own_converter):
    own_converter.add_word("あつい", "〓")
    own_converter.learn([("あつい", "熱い")])
    assert own_converter.convert("あつい") == "熱い"
    own_converter.suppress_word("あつい", "熱い")
    assert own_converter.convert("あつい") == "〓"
    assert "熱い" not in own_converter.segments("あつい")[0]


def test_a_learnt_date_follows_the_clock(own_converter):
    own_converter.clock = lambda: datetime(2031, 3, 9)
    own_converter.learn([("きょうは", "2031年3月9日は"), ("あめ", "雨")])
    assert own_converter.convert("きょうはあめ") == "2031年3月9日は雨"
    own_converter.clock = lambda: datetime(2031, 12, 24)
    assert own_converter.convert("きょうはあめ") == "2031年12月24日は雨"


def test_one_commit_can_be_taken_back(converter, own_converter):
    own_converter.learn([("あつい", "熱い")])
    first = own_converter.k_best("なつはあつい")[0].surface
    own_converter.unlearn(own_converter.learn([("なつは", "奈津は"), ("あつい", "篤い")]))
    assert own_converter.convert("あつい") == "熱い"
    assert own_converter.convert("なつはあつい") == first
    assert "奈津は" not in [each.surface for each in own_converter.complete("な")]


def test_what_is_learnt_in_memory_is_pickled(own_converter):
    own_converter.learn([("あつい", "篤い")])
    assert pickle.loads(pickle.dumps(own_converter)).convert_many(["あつい"]) == ["篤い"]


def test_a_long_commit_holds_sentence_by_sentence(own_converter):
    own_converter.learn([("なつはあつい。いたはあつい。", "奈津は篤い。板は熱い。")] * 30)
    assert own_converter.convert("いたはあつい。" * 40) == "板は熱い。" * 40


def test_odd_input(own_converter):
    own_converter.learn([])
    own_converter.learn([("a\0", "'; --\0")], context="\ud800")
    assert own_converter.convert("a\0") == "'; --\0"
    assert own_converter.convert("なつ\ud800").endswith("\ud800")
    with pytest.raises(TypeError, match="pair of reading and surface"):
        own_converter.learn(("なつ", "奈津"))
    with pytest.raises(InputError, match="1 to 1,000 characters"):
        own_converter.learn([("なつ", "")])
    with pytest.raises(InputError, match="10,000"):
        own_converter.learn([("なつ", "夏")] * 5001)
    with pytest.raises(InputError, match="not empty"):
        own_converter.forget("")


def test_nothing_is_written_without_a_path(sample_model, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    converter = Converter.load(sample_model)
    converter.learn([("あつい", "篤い")])
    converter.forget()
    assert not list(tmp_path.iterdir())
