import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanaforge.user_words.dictionaries.entry import DictionaryEntry, Role
from kanaforge.user_words.dictionaries.reader import parse_dictionary, read_dictionary
from kanaforge_schemas.errors import InputError

EXPORT = "かなふぉーじ\t仮名鍛冶\t固有名詞\tコメント\nきしゃ\t貴社\t抑制単語\n"
EXPORTED = [
    DictionaryEntry("かなふぉーじ", "仮名鍛冶", "固有名詞"),
    DictionaryEntry("きしゃ", "貴社", "抑制単語", Role.SUPPRESSED),
]


def parse(text, encoding="utf-8"):
    return parse_dictionary(text.encode(encoding), "words.txt")


def pairs(text, encoding="utf-8"):
    return [f"{entry.reading}:{entry.surface}" for entry in parse(text, encoding)]


@pytest.mark.parametrize(
    "text",
    [
        EXPORT,
        "# Mozc\n" + EXPORT.replace("\n", "\t\t\r\n\r\n"),
        "!Microsoft IME Dictionary Tool\r\n!Format:WORDLIST\r\n\r\n" + EXPORT,
        "よみ\t単語\t品詞\n" + EXPORT.replace("\n", "\r"),
        "よみがな\t表記\n" + EXPORT,
        "ふりがな\t語句\t品詞\n\t\t\n" + EXPORT,
        "!Format:WORDLIST\t\t\n" + EXPORT,
        EXPORT.replace("\t", " \t "),
        EXPORT.replace("\t", "\u3000\t\u00a0").replace("\n", "\u3000\n"),
        EXPORT.replace("\nきしゃ", "\n\ufeffよみ\t単語\nきしゃ"),
        EXPORT.replace("\nきしゃ", "\ufeffきしゃ"),
        unicodedata.normalize("NFD", EXPORT),
        EXPORT.replace("かなふぉーじ", "ｶﾅﾌｫｰｼﾞ").replace("きしゃ", "キシャ"),
        '"かなふぉーじ"\t"仮名鍛冶"\t"固有名詞"\n"きしゃ"\t"貴社"\t"抑制単語"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_exports_as_they_are_saved(text, encoding, caplog):
    assert parse(text, encoding) == EXPORTED
    assert not caplog.messages


def test_decomposed_words_are_composed_but_variant_kanji_stay():
    text = (
        unicodedata.normalize("NFD", "がす\tガス\tサジェストのみ\nぱん /パン/\n") + "かみ /\ufa19/"
    )
    assert pairs(text) == ["がす:ガス", "ぱん:パン", "かみ:\ufa19"]
    assert parse(text)[0].role is Role.SUGGESTION


def test_stray_spaces_go_but_a_space_can_be_a_word():
    text = "はし\u3000/橋 /箸/\u3000\nくうはく /\u3000/\nあき\t\u3000\t記号"
    assert pairs(text) == ["はし:橋", "はし:箸", "くうはく:\u3000", "あき:\u3000"]


def test_a_surface_is_kept_exactly():
    assert pairs('う゛い\tＶ\nかお\t/(^o^)/\t顔文字\nいんよう\t"A B"\t名詞\nわる\tA /B/\t名詞') == [
        "ゔい:Ｖ",
        "かお:/(^o^)/",
        'いんよう:"A B"',
        "わる:A /B/",
    ]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        (";; -*- mode: fundamental; coding: euc-jp -*-", "euc_jp"),
        (";; -*- coding: EUC-JIS-2004-unix -*-", "euc_jis_2004"),
        (";; -*- coding: utf-8 -*-", "utf-8"),
        (";; okuri-nasi entries.", "utf-8-sig"),
    ],
)
def test_skk_is_decoded_as_its_header_says(header, encoding):
    assert pairs(f"{header}\nはし /橋/箸;食器/\n", encoding) == ["はし:橋", "はし:箸"]


def test_skk_lisp_forms():
    text = r'あいおー /(concat "I\057O" "\073");注/(skk-current-date)/(株)/'
    assert pairs(text) == ["あいおー:I/O;", "あいおー:(株)"]
    assert parse('はし /(skk-ignore-dic-word "端")/') == [
        DictionaryEntry("はし", "端", "", Role.SUPPRESSED)
    ]


def test_skk_okurigana_is_exact_where_a_block_gives_it():
    assert pairs("おおk /大/多/[き/大/]/[く/多/]/") == ["おおき:大き", "おおく:多く"]
    assert pairs("よm /読/") == [f"よ{kana}:読{kana}" for kana in "まみむめも"]


def test_skk_affixes_are_labelled_and_templates_left_out():
    assert parse("ちょう> /超/\n>てき /的/\nだい#かい /第#1回/\nfile /ファイル/\nから /\n") == [
        DictionaryEntry("ちょう", "超", "接頭語"),
        DictionaryEntry("てき", "的", "接尾一般"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("はし,橋,名詞", "is not an entry"),
        ("はし /橋", "no closing /"),
        ("はし\t\t名詞", "the word is empty"),
        ("\t橋\t名詞", "the reading is empty"),
        ("橋\tはし\t名詞", "swapped"),
        pytest.param("あ" * 301 + "\t亜\t名詞", "over 300", id="long"),
    ],
)
def test_a_bad_line_is_skipped_and_named(line, cause, caplog):
    assert parse(f"{EXPORT}\n{line}\n") == EXPORTED
    (warning,) = caplog.messages
    assert warning.startswith("words.txt: skipped 1 unusable line (4); line 4: ")
    assert cause in warning


def test_skipped_lines_are_counted_and_located(caplog):
    assert len(parse("はし /橋/\nみなと北 /港北/\n" * 12)) == 12
    assert "12 unusable lines (2, 4, 6, 8, 10, 12, 14, 16, 18, 20, …)" in caplog.text


def test_a_mostly_unusable_file_is_refused():
    with pytest.raises(InputError, match=r"words\.txt, line 3: .*swapped.*2 of its 3 lines"):
        parse("# 一覧\nぺん\tペン\n橋\tはし\n箸\tはし\n")


def test_a_file_without_kana_readings_is_pointed_out(caplog):
    assert parse("file /ファイル/") == []
    assert caplog.messages == ["words.txt has no word with a kana reading"]


def test_a_wrong_or_missing_coding_is_explained(tmp_path):
    with pytest.raises(InputError, match=r"line 2: not UTF-8.*coding: euc-jp"):
        parse(";; okuri-nasi entries.\nはし /橋/", "euc_jp")
    with pytest.raises(InputError, match="unknown coding 'hex'"):
        parse(";; coding: hex\n")
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        read_dictionary(tmp_path / "absent")


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.sampled_from(["あ\t", "あ /", "よみ\t"]), st.text('あ亜/\t ;("', max_size=7))
def test_the_quick_pass_agrees_with_the_line_parsers(start, rest):
    def outcome(line):
        try:
            return parse(line)
        except InputError:
            return "refused"

    # An indented line never takes the quick pass.
    assert outcome(start + rest) == outcome(f" {start}{rest}")
