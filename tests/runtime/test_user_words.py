from concurrent.futures import ThreadPoolExecutor

import pytest

from kanaforge import Converter, InputError, RerankingWeights
from kanaforge.cli.main import main
from kanaforge.user_words.parts_of_speech import sudachi_pos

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


def test_an_entry_wins_whichever_homophone_reranking_prefers(own_converter):
    weights = RerankingWeights(features={"unseen_words": -3, "characters": -3, "skip_gram": 3})
    own_converter.add_word("あつい", "〓")
    for context in ("夏は", "板は", "湯が"):
        paths = own_converter.k_best("あついです", weights=weights, context=context)
        surfaces = [path.surface for path in paths]
        assert len(set(surfaces)) == len(surfaces)
        rivals = [each for each in surfaces if each[:2] in ("暑い", "厚い", "熱い")]
        assert all(surfaces.index("〓" + each[2:]) < surfaces.index(each) for each in rivals)
        assert rivals


def test_an_entry_beats_a_phrase_and_leaves_it_as_a_candidate(own_converter):
    own_converter.add_word("よろしくおねがいします", "〓" * 100)
    assert "〓" in own_converter.convert("こんごともよろしくおねがいしますね")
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
        (("ぬぽってくる", "沼歩って来る", "動詞カ変"), "ぬぽってこない", "沼歩って来ない"),
        (("ぬぽってくる", "沼歩ってくる", "カ変動詞"), "ぬぽってきました", "沼歩ってきました"),
        (("ぬぽり", "沼歩り", "動詞ラ変"), "ぬぽらず", "沼歩らず"),
        (("ぬぽふ", "沼歩ふ", "動詞ハ行四段"), "ぬぽひて", "沼歩ひて"),
        (("ぬぽいく", "沼歩行く", "か行促音便"), "ぬぽいった", "沼歩行った"),
        (("ぬぽする", "沼歩する", "動詞サ変"), "ぬぽされた", "沼歩された"),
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


@pytest.mark.parametrize("label", ["短縮よみ", "顔文字"])
def test_a_shortcut_is_chosen_only_where_it_stands_alone(converter, own_converter, label):
    own_converter.add_word("ほん", "books@example.org", label)
    assert own_converter.convert("ほんをよむ") == converter.convert("ほんをよむ")
    assert own_converter.convert("ほん") == "books@example.org"
    assert own_converter.convert("ほん", context="宛先は") == "books@example.org"
    assert own_converter.convert("では、ほん。").endswith("、books@example.org。")
    assert "books@example.orgを" in own_converter.segments("ほんをよむ")[0]


def test_a_suggestion_only_completes_and_a_candidate_is_only_listed(converter, own_converter):
    own_converter.add_word("あつい", "〓", "サジェストのみ")
    own_converter.add_word("ほんをよむ", "読書", candidate_only=True)
    own_converter.add_word("なつ", "奈都", "候補のみ")
    for reading in ("あつい", "なつはあつい", "ほんをよむ", "なつ"):
        assert own_converter.k_best(reading) == converter.k_best(reading)
    assert "〓" not in own_converter.segments("あつい")[0]
    assert "〓" in [each.surface for each in own_converter.complete("あつ")]
    assert own_converter.segments("まいにちほんをよむ")[-1][1] == "読書"
    assert own_converter.segments("なつはあつい")[0].details[1][::2] == ("奈都は", "user")


@pytest.mark.parametrize(
    ("label", "pos"),
    [
        ("人名接尾語", "接尾辞,名詞的,一般"),
        ("地名接頭語", "接頭辞"),
        ("さ変形動名詞", "名詞,普通名詞,サ変形状詞可能"),
        ("後置助数詞", "接尾辞,名詞的,助数詞"),
        ("固有人姓", "名詞,固有名詞,人名,姓"),
        ("no such label", "名詞,普通名詞,一般"),
    ],
)
def test_the_labels_of_other_input_methods(label, pos):
    assert sudachi_pos(label) == pos


def test_a_suffix_follows_a_noun_and_displaces_none(own_converter):
    own_converter.add_word("たち", "〓", "人名接尾語")
    own_converter.add_word("こうえん", "〓", "人名接尾語")
    assert own_converter.convert("がくせいたちはこうえんであそぶ") == "学生〓は公園で遊ぶ"


def test_a_general_dictionary_is_offered_and_changes_little(converter, own_converter, tmp_path):
    kana = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよわ"
    readings = [one + other for one in kana for other in ("", *kana)] + ["あつい", "ぬぽもり"]
    (tmp_path / "general").write_text("".join(f"{each} /〓/\n" for each in readings), "utf-8")
    own_converter.add_word("かいぎ", "會議")
    own_converter.add_dictionary(tmp_path / "general")
    for reading in SENTENCES[:-1]:
        assert own_converter.convert(reading) == converter.convert(reading)
    assert "〓" in own_converter.segments("なつはあつい")[1]
    assert "〓" in own_converter.segments("ぬぽもり")[0]
    assert "會議" in own_converter.convert(SENTENCES[-1])


def test_a_long_list_of_rare_readings_is_still_personal(own_converter, tmp_path):
    lines = [f"ぬぽ{number} /沼{number}/\n" for number in range(1500)] + ["あつい /篤い/\n"]
    (tmp_path / "terms").write_text("".join(lines), "utf-8")
    own_converter.add_dictionary(tmp_path / "terms")
    assert own_converter.convert("なつはあつい") == "夏は篤い"


def test_a_suppressed_word_does_not_come_back_inside_a_longer_piece(own_converter):
    own_converter.add_word("ぬまぬまぬま", "沼")
    own_converter.add_word("ぽてぽてする", "歩する")
    reading = "ぬまぬまぬまぽてぽてする"
    assert own_converter.convert(reading) == "沼歩する"
    own_converter.suppress_word("ぬまぬまぬまぽてぽて", "沼歩")
    assert not any("沼歩" in path.surface for path in own_converter.k_best(reading))
    assert "沼歩" not in own_converter.convert(reading)


@pytest.mark.parametrize("added", [("ばずる", "爆ズる"), ("ばず", "爆ズ")])
def test_removing_a_verb_takes_all_its_forms(converter, own_converter, added):
    own_converter.add_word(*added, "動詞ラ行五段")
    assert own_converter.convert("ばずった") == "爆ズった"
    own_converter.remove_word("ばずる", "爆ズる")
    assert own_converter.k_best("ばずった") == converter.k_best("ばずった")


def test_threads_add_and_remove_one_word(own_converter):
    def edit(number):
        own_converter.add_word("なつ", f"沼{number}")
        own_converter.add_word("なつ", "〓")
        own_converter.convert("なつはあつい")
        own_converter.remove_word("なつ", "〓")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(edit, range(200)))
    listed = set(own_converter.segments("なつ")[0])
    assert "〓" not in listed and {f"沼{number}" for number in range(200)} <= listed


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
