import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from kanaforge import Converter, InputError


def surfaces(converter, *arguments, **options):
    return [each.surface for each in converter.complete(*arguments, **options)]


@pytest.mark.parametrize(
    ("typed", "context", "beginning"),
    [
        ("としょ", "", "図書館"),
        ("きょうはいいて", "", "今日はいい天気"),
        ("トショ", "", "図書館"),
        ("あ", "この板は", "厚い"),
        ("あ", "今年の夏は", "暑い"),
        ("", "今日はいい", "天気"),
        ("ぺんぎ", "", "ペンギン"),  # only the dictionary has it
    ],
)
def test_the_best_completion(converter, typed, context, beginning):
    assert surfaces(converter, typed, context=context)[0].startswith(beginning)


@pytest.mark.parametrize("typed", ["", "き", "がっこうにい", "3ぼ", "あしたもいいて"])
@pytest.mark.parametrize("k", [1, 5, 40])
def test_each_completion_goes_on_and_is_a_conversion_of_its_reading(converter, typed, k):
    found = converter.complete(typed, k)
    assert 1 <= len(found) == len({each.surface for each in found}) <= k
    for each in found:
        assert each.reading.startswith(typed) and each.reading != typed
        assert converter.explain(each.reading, each.surface)


def test_a_phrase_does_not_stop_inside_a_word(converter):
    assert not [each for each in surfaces(converter, "あめがふ", k=20) if each.endswith("っ")]


def test_a_full_stop_ends_the_context(converter):
    assert surfaces(converter, "", context="夏は暑い。") == surfaces(converter, "")


def test_set_phrases(converter):
    assert "お世話になっております" in surfaces(converter, "おせわ")
    assert "今日はよろしくお願いいたします" in surfaces(converter, "きょうはよろし")


def test_the_history_comes_first_until_it_is_forgotten(own_converter):
    before = surfaces(own_converter, "きしゃのせ")
    own_converter.learn([("きしゃの", "貴社の"), ("せいひん", "製品")])
    assert own_converter.complete("きしゃのせ")[0][:3] == (
        "貴社の製品",
        "きしゃのせいひん",
        "learnt",
    )
    assert surfaces(own_converter, "", context="貴社の")[0] == "製品"
    own_converter.forget()
    assert surfaces(own_converter, "きしゃのせ") == before


def test_user_words_are_completed_and_suppressed_ones_are_not(own_converter):
    own_converter.add_word("かなふぉーじ", "仮名鍛冶")
    assert own_converter.complete("かなふ")[0][:3] == ("仮名鍛冶", "かなふぉーじ", "user")
    own_converter.suppress_word("としょかん", "図書館")
    assert not [each for each in surfaces(own_converter, "としょ") if "図書館" in each]
    own_converter.suppress_word("おせわ", "お世話")
    assert not [each for each in surfaces(own_converter, "おせわ") if "お世話にな" in each]


def test_an_export_completes_and_reconverts(small_export):
    converter = Converter.load(small_export)
    assert surfaces(converter, "としょ")[0].startswith("図書館")
    assert converter.reading_of("図書館") == "としょかん"
    assert pickle.loads(pickle.dumps(converter)).complete("としょ") == converter.complete("としょ")


def test_neither_threads_nor_earlier_calls_change_a_result(converter, own_converter, readings):
    typed = [reading[:end] for reading in readings for end in range(len(reading))]
    expected = [converter.complete(each) for each in typed]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(own_converter.complete, typed[::-1])) == expected[::-1]


def test_odd_input(converter):
    for typed in ("\0", "\ud800", "😀", "ー", "あ" * 1000, "漢", " "):
        assert all(each.reading.startswith(typed) for each in converter.complete(typed, 5, typed))
    for arguments in (("あ", 0), ("あ", 101), ("あ" * 1001,)):
        with pytest.raises(InputError):
            converter.complete(*arguments)


def test_a_user_verb_is_completed_in_its_dictionary_form(own_converter):
    own_converter.add_word("ぐぐる", "ググる", "動詞ラ行五段")
    offered = own_converter.complete("ぐぐ", k=20)
    assert [each.surface for each in offered if each.kind == "user"] == ["ググる"]
