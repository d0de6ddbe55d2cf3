import random

import pytest

from kanaforge import InputError
from kanaforge.reconversion.counting import read_count, read_number
from kanaforge.text.numbers import find_numbers, in_kanji


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("公園に行く", "こうえんにいく"),
        ("私は日本で明日そう言う", "わたしはにほんであしたそういう"),
        ("何を食べるか、何で行くか", "なにをたべるか、なんでいくか"),
        ("鉛筆を三本と、りんごを二つ", "えんぴつをさんぼんと、りんごをふたつ"),
        ("四時に六百円", "よじにろっぴゃくえん"),
        ("三分の二", "さんぶんのに"),
        ("四月一日で二十歳", "しがつついたちではたち"),
        ("鼻血", "はなぢ"),
        ("ご存知の稲妻", "ごぞんじのいなずま"),
        ("ＵＳＢｹｰﾌﾞﾙを3本😀買う", "ＵＳＢけーぶるを3ぼん😀かう"),
        ("ヴァイオリン", "ゔぁいおりん"),
        ("𠀋\0\ud800\n山", "𠀋\0\ud800\nやま"),
        ("", ""),
    ],
)
def test_readings(converter, text, reading):
    assert converter.reading_of(text) == reading


def test_a_long_text_loses_nothing(converter):
    assert converter.reading_of("夏は暑い。" * 500) == "なつはあつい。" * 500
    assert converter.reading_of("猫" * 2500) == "ねこ" * 2500
    with pytest.raises(InputError):
        converter.reading_of("猫" * 1_000_001)


def test_a_user_word_is_read_as_it_was_added(own_converter):
    assert own_converter.reading_of("月見里さん") != "やまなしくんさん"
    own_converter.add_word("やまなしくん", "月見里", pos="人名")
    assert own_converter.reading_of("月見里さん") == "やまなしくんさん"


def test_a_number_is_read_so_that_it_converts_back():
    rng = random.Random(0)
    for value in (rng.randrange(10, 10 ** rng.randint(2, 8)) for _ in range(300)):
        reading = read_number(in_kanji(value))
        assert (0, len(reading), value, "") in set(find_numbers(reading))


@pytest.mark.parametrize(
    ("number", "counter", "alone", "together"),
    [
        ("一", "本", "もと", "いっぽん"),
        ("四", "本", "ぼん", "よんほん"),
        ("六", "冊", "さつ", "ろくさつ"),
        ("八", "冊", "さつ", "はっさつ"),
        ("百", "回", "かい", "ひゃっかい"),
        ("三", "分", "ぶん", "さんぷん"),
        ("九", "月", "つき", "くがつ"),
        ("二", "人", "ひと", "ふたり"),
        ("十二", "人", "ひと", "じゅうににん"),
        ("一", "クラス", "くらす", "いちくらす"),
        ("20", "匹", "ひき", "20ぴき"),
        ("1,000", "杯", "はい", "1,000ばい"),
    ],
)
def test_counters(number, counter, alone, together):
    reading = number if number[0].isdigit() else read_number(number)
    assert "".join(read_count(number, reading, counter, alone)) == together
