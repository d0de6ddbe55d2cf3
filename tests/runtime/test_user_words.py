import pytest

from kanaforge import Converter, InputError
from kanaforge.cli.main import main

SENTENCES = [
    "なつはあつい",
    "きょうはいいてんきですね",
    "わたしはまいあさえきまであるきます",
    "としょかんでほんをかりた。",
    "USBのしりょうをかいぎでつかう",
]


def test_an_entry_beats_every_noun_wherever_it_stands(converter, own_converter):
    tried = 0
    for reading in SENTENCES:
        for token in converter.k_best(reading)[0].tokens:
            word = reading[token.start : token.end]
            if token.pos.startswith(("名詞", "代名詞")) and not word.isascii():
                own_converter.add_word(word, "〓")
                first = own_converter.k_best(reading)[0]
                assert ("〓", token.start, token.end) in [each[:3] for each in first.tokens]
                assert own_converter.convert(reading) == first.surface
                own_converter.remove_word(word, "〓")
                tried += 1
        assert own_converter.convert(reading) == converter.convert(reading)
    assert tried >= 10


def test_an_entry_beats_a_phrase_and_leaves_it_as_a_candidate(own_converter):
    own_converter.add_word("よろしくおねがいします", "m(_ _)m", "顔文字")
    assert own_converter.convert("では、よろしくおねがいします。").endswith("、m(_ _)m。")
    own_converter.add_word("あつい", "篤い")
    paths = own_converter.k_best("なつはあつい")
    assert paths[0].segments[1][:2] == ["篤い", "暑い"]
    assert "夏は暑い" in [path.surface for path in paths]


@pytest.mark.parametrize(
    ("word", "reading"),
    [
        ("かい", "かいしゃではたらく"),
        ("かい", "なまえをかいてください"),
        ("は", "なつはあつい"),
        ("いる", "ねこがねている"),
        ("きょうは", "きょうはいいてんきですね"),
    ],
)
def test_an_entry_leaves_other_words_whole(converter, own_converter, word, reading):
    own_converter.add_word(word, "〓")
    assert own_converter.convert(reading) == converter.convert(reading)
    assert own_converter.convert(word) == "〓"


@pytest.mark.parametrize(
    ("entry", "reading", "written"),
    [
        (("ぐぐる", "ググる", "動詞ラ行五段"), "ぐぐらない", "ググらない"),
        (("ぐぐ", "ググ", "ら行五段"), "ぐぐって", "ググって"),
        (("かく", "畫く", "動詞カ行五段"), "なまえをかいてください", "名前を畫いてください"),
        (("よむ", "讀む", "動詞マ行五段"), "ほんをよんだ", "本を讀んだ"),
        (("たべる", "喰べる", "動詞一段"), "ぱんをたべました", "パンを喰べました"),
        (("えもい", "エモい", "形容詞"), "えもかった", "エモかった"),
        (("ぬぽ", "沼歩", "名詞サ変"), "ぬぽします", "沼歩します"),
    ],
)
def test_parts_of_speech_and_conjugation(own_converter, entry, reading, written):
    own_converter.add_word(*entry)
    assert own_converter.convert(reading) == written


def test_an_inflected_form_does_not_displace_a_noun(own_converter):
    own_converter.add_word("はなす", "噺す", "動詞サ行五段")
    assert own_converter.convert("むかしのはなしをきいた") == "昔の話を聞いた"


def test_a_word_of_the_corpus_keeps_its_ngrams(converter, own_converter):
    own_converter.add_word("あつい", "暑い")
    known = converter.k_best("なつはあつい")[0].tokens[2]
    token = own_converter.k_best("いたはあつい")[0].tokens[2]
    assert (token.surface, token.word_id >= 0, token.pos[:3]) == ("暑い", True, known.pos[:3])


def test_an_entry_respects_boundaries_context_and_fixed_choices(own_converter):
    own_converter.add_word("なつ", "〓")
    assert "〓" not in own_converter.convert("なつはあつい", boundaries=[1])
    assert own_converter.convert("はあつい", context="なつ").startswith("は")
    assert own_converter.convert("なつとなつ", fixed={(0, 3): "なつと"}) == "なつと〓"


def test_a_suppressed_word_is_neither_chosen_nor_offered(own_converter):
    own_converter.suppress_word("あつい", "暑い")
    paths = own_converter.k_best("なつはあつい", k=30)
    assert not any("暑い" in path.surface for path in paths)
    assert "暑い" not in paths[0].segments[1]
    assert own_converter.explain("なつはあつい", "夏は暑い") is None
    own_converter.add_word("あつい", "暑い")
    assert own_converter.convert("なつはあつい") == "夏は暑い"


def test_a_suppressed_word_is_not_spelled_out_of_smaller_ones(own_converter):
    own_converter.suppress_word("いいてんき", "いい天気")
    assert "いい天気" not in own_converter.convert("きょうはいいてんきですね")


def test_files_of_both_kinds(sample_model, tmp_path, capsys):
    skk, export = tmp_path / "SKK-JISYO", tmp_path / "export.txt"
    skk.write_bytes(";; -*- coding: euc-jp -*-\nわたr /亘/\nきしゃ /貴社/喜捨/\n".encode("euc-jp"))
    export.write_text("ナツ\t奈津\t名\nあつい\t暑い\t抑制単語\n", "utf-16")
    flags = ["--model", str(sample_model), "--user-dict", str(skk), "--user-dict", str(export)]
    assert main(["convert", *flags, "きしゃ", "はしをわたると", "なつはあつい"]) == 0
    company, bridge, summer = capsys.readouterr().out.split()
    assert (company, bridge[1:]) == ("貴社", "を亘ると")
    assert summer.startswith("奈津は") and "暑い" not in summer
    assert Converter.load(sample_model, skk).k_best("きしゃ")[0].segments[0][:2] == ["貴社", "喜捨"]


def test_a_bad_line_or_word_is_named_and_nothing_is_added(own_converter, tmp_path):
    file = tmp_path / "words.txt"
    file.write_text("なつ\t奈津\t名\nbroken\nbroken\n", "utf-8")
    with pytest.raises(InputError, match=r"words\.txt, line 2"):
        own_converter.add_dictionary(file)
    with pytest.raises(InputError, match="swapped"):
        own_converter.add_word("奈津", "なつ")
    with pytest.raises(InputError, match="surface must be"):
        own_converter.add_word("なつ", "")
    assert own_converter.convert("なつはあつい") == "夏は暑い"
