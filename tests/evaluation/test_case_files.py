import json
import unicodedata
from pathlib import Path

import pytest

from kanaforge.accuracy.cases import Case, parse_cases, read_cases, short_names
from kanaforge_schemas.errors import InputError

CASES = [Case("あめがふる", ("雨が降る",)), Case("そらはあおい", ("空は青い",))]
TSV = "あめがふる\t雨が降る\nそらはあおい\t空は青い\n"
SHARED = Path(__file__).parents[3] / "shared" / "eval"


def parse(text, encoding="utf-8"):
    return parse_cases(text.encode(encoding), "dev.txt")


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        "# comment\n|あめが|ふる| |雨が|降る|\n|そらは|あおい|\t|空は|青い| \n",
        ";; comment\n雨/あめ が/が  降る/ふる\n空/そら\u3000は/は 青い/あおい",
        TSV.replace("\n", "\r\n"),
        TSV.replace("\n", "\r"),
        TSV.replace("\n", "\t\t\n\n\t\n"),
        TSV.replace("\t", " \t "),
        "Reading\tSurface\n" + TSV,
        "よみがな\t表記\n" + TSV,
        "# two files\n問題\t模範解答\n" + TSV.replace("\n", "\n問題\t模範解答\n", 1),
        "src\tref\n" + TSV,
        "No.\t表記\t読み\t備考\n1\t雨が降る\tあめがふる\t済\n2\t空は青い\tそらはあおい\n",
        "\t読み\t表記\n\tあめがふる\t雨が降る\n\tそらはあおい\t空は青い\n",
        TSV.replace("\n", "\n\ufeff", 1),
        TSV.replace("\n", "\u3000\n").replace("\t", "\u00a0\t"),
        unicodedata.normalize("NFD", TSV),
        json.dumps(
            [
                {"input": unicodedata.normalize("NFD", f"{reading} "), "expected_output": answers}
                for reading, answers, _ in CASES
            ]
        ),
        '"あめがふる"\t"雨が降る"\n"そらはあおい"\t"空は青い"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_gives_the_same_cases(text, encoding):
    assert parse(text, encoding) == CASES


def test_further_columns_are_further_answers():
    for header in ("", "読み\t表記\n", "読み\t表記\t別解\n"):
        assert parse(f"{header}こども\t子供\t子ども\n") == [Case("こども", ("子供", "子ども"))]


def test_a_first_case_is_not_taken_for_a_header():
    assert all(
        len(parse(line)) == 1 for line in ("よみ\t読み", "dvdをみる\tＤＶＤを見る", "cat\tcat")
    )


def test_slashes_bars_and_quotes_can_be_text():
    assert parse('1/1 /// 2/2\n[ちゅう]|\t[注]|\nはい\t"はい"') == [
        Case("1/2", ("1/2",)),
        Case("[ちゅう]|", ("[注]|",)),
        Case("はい", ('"はい"',)),
    ]


def test_ajimee_bench_json_has_katakana_context_and_several_answers():
    items = [
        {
            "index": "1",
            "context_text": "傘を",
            "input": "サス",
            "expected_output": ["差す", "さす"],
        },
        {
            "context_text": "",
            "input": "ノート",
            "expected_output": ["ノート"],
            "original_text": "x",
        },
    ]
    assert parse(json.dumps(items, indent=1)) == [
        Case("さす", ("差す", "さす"), "傘を"),
        Case("のーと", ("ノート",)),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "no test case"),
        (TSV + "あめ,雨", "line 3: 'あめ,雨' is not a case"),
        ("雨/あめ が", "line 1: the token 'が'"),
        ("1\tあめがふる\t雨が降る", "line 1: the first column holds a number"),
        ("読み\t表記\t担当\n" + TSV, "line 1: does the column '担当' hold answers"),
        ("\t雨", "line 1: the reading is empty"),
        ("雨が降る\tあめがふる", "swapped"),
        ('[{"input": "ア"}]', "item 1: a case needs"),
        ('[{"input": "ア", "expected_output": []}]', "item 1: the answer is empty"),
        ('[{"input": "ア", "expected_output": [1]}]', "must hold text"),
        ('[{"input":\n', "line 2: not valid JSON"),
        ('{"input": "ア"}', "JSON list"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("あ" * 10_001 + "\t亜", "at most 10,000", id="long"),
    ],
)
def test_a_bad_file_is_named_with_place_and_cause(text, cause):
    with pytest.raises(InputError, match=rf"dev\.txt.*{cause}"):
        parse(text)


def test_another_encoding_is_refused():
    with pytest.raises(InputError, match="line 1: not UTF-8"):
        parse(TSV, "cp932")


def test_files_of_one_name_are_told_apart():
    assert short_names(["a/dev", "b/dev", "c/web"]) == ["a/dev", "b/dev", "web"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
@pytest.mark.parametrize(
    ("name", "count"), [("anthy-dev.txt", 5575), ("wikipedia-dev.tsv", 2497), ("should.txt", 614)]
)
def test_the_reference_test_sets_are_read_whole(name, count):
    assert len(read_cases(SHARED / name)) == count
