"""Tables, JSON, HTML and Markdown, in the ways in which they are really saved."""

import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.samples import json_lines, made_up_sentences, refused, save, sentences, source, zipped
from kanaforge_pipeline.corpus.formats.detection import read_format
from kanaforge_pipeline.corpus.formats.markup import running_text
from kanaforge_pipeline.corpus.sources import compression, pieces
from kanaforge_pipeline.corpus.sources.inputs import list_inputs
from kanaforge_pipeline.corpus.sources.piece_reader import RangeReader
from kanaforge_schemas.errors import InputError

BODIES = ["月曜に届きます。\n遅れたら連絡します。", '件名は"至急",です。', "在庫がありません。"]
SENTENCES = "\n".join(BODIES).split("\n")
ROWS = [["id", "customer", "body"], *([f"A{n}", "北浜物産", b] for n, b in enumerate(BODIES))]
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_parquet(columns, **options):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink, **options)
    return sink.getvalue()


def texts(form, chunks, **options):
    return [each.text for each in read_format(form, chunks, source("a", **options))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", as_csv(ROWS)),
        ("T.CSV", as_csv(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig")),
        ("t.csv", as_csv(ROWS, delimiter=";")),
        ("t.csv", "sep=;\r\n" + as_csv(ROWS, delimiter=";")),
        ("t.tsv", as_csv(ROWS, delimiter="\t")),
        ("t.txt", as_csv(ROWS, delimiter="\t").encode("utf-16")),
        ("export", as_csv(ROWS)),
        ("t.csv.gz", gzip.compress(as_csv(ROWS).encode())),
        ("t.zip", zipped({"in/t.csv": as_csv(ROWS)})),
        ("t.csv", as_csv([["問い合わせの一覧", "", ""], [], *ROWS, ["", "", ""]])),
        ("t.csv", as_csv([["ID", "Customer", " Body "], *ROWS[1:]])),
        ("t.csv", as_csv([*ROWS[:2], ROWS[0], *ROWS[2:], ["A9", "南港商店", ""]])),
        ("t.csv", as_csv([*row, "", ""] for row in ROWS)),
        ("t.csv", as_csv([row[2]] for row in ROWS)),
    ],
)
def test_only_the_named_column_of_a_table_is_read(tmp_path, name, content):
    assert sentences(save(tmp_path / name, content), text_field="body") == SENTENCES


def test_a_table_without_a_header_is_read_by_number(tmp_path):
    assert sentences(save(tmp_path / "t.csv", as_csv(ROWS[1:])), text_field="3") == SENTENCES
    refused(tmp_path / "t.csv", 'no column "4"', text_field="4")


def test_quotation_marks_in_a_tsv_file_that_quotes_nothing_are_text(tmp_path):
    said = ['"待て"と言われた。', '"閉じない文がある。', "間の文だ。", '終わりは"', '"最後の文だ。']
    path = save(tmp_path / "t.tsv", "".join(f"{n}\tjpn\t{text}\n" for n, text in enumerate(said)))
    assert sentences(path, text_field="3") == said


@seeded
@given(
    st.lists(st.text('あ,;\t"\n', min_size=1).map("文{}".format), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_cell_comes_back_as_it_was_written(cells, separator):
    rows = [["id", "text", "n"], *([n, cell, 0] for n, cell in enumerate(cells))]
    assert texts("csv", [as_csv(rows, delimiter=separator, lineterminator="\n")]) == cells


@pytest.mark.parametrize("name", ["t.csv", "t.txt", "t.parquet"])
def test_a_missing_column_is_an_error_that_lists_the_columns(tmp_path, name):
    columns = {each[0]: each[1:] for each in zip(*ROWS, strict=True)}
    content = as_parquet(columns) if name == "t.parquet" else as_csv(ROWS)
    refused(save(tmp_path / name, content), 'no column "text".*id, customer, body')


def test_faults_in_a_table_are_named(tmp_path):
    path = tmp_path / "t.csv"
    refused(save(path, "text,text\n甲です,乙です\n"), '2 columns named "text"')
    refused(save(path, 'id,text\n1,届きます。\n2,"途中で'), "cut short.*line 3")
    refused(save(path, "id,text\n" + "1,はい,そうです。\n" * 9), "line 2: a row of 3 cells")
    refused(save(path, as_csv(ROWS).encode("cp932")), "--encoding cp932", text_field="body")
    assert sentences(path, text_field="body", encoding="shift_jis") == SENTENCES


@pytest.mark.parametrize(
    ("field", "column"),
    [
        ("Body", [*BODIES, None]),
        ("1", pa.array(BODIES).dictionary_encode()),
        ("body", [body.encode() for body in BODIES]),
        ("body.ja", [{"ja": body, "by": "北浜物産"} for body in BODIES]),
        ("body[].text", [[{"text": body} for body in BODIES[:2]], None, [{"text": BODIES[2]}]]),
    ],
)
def test_parquet_columns(tmp_path, field, column):
    content = as_parquet({"body": column, "customer": ["北浜物産"] * len(column)})
    assert sentences(save(tmp_path / "part-0", content), text_field=field) == SENTENCES


def test_faults_in_parquet_are_named(tmp_path):
    path = tmp_path / "t.parquet"
    refused(save(path, as_parquet({"text": [1, 2]})), '"text" holds int64')
    refused(save(path, as_parquet({"text": BODIES})[:-20]), "cut short")
    refused(save(path, "ただの文だ。"), "not Parquet")


TALK = {"id": 1, "utterances": [{"by": "北浜物産", "text": body} for body in BODIES]}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    ("field", "document"),
    [
        (None, [{"text": body} for body in BODIES]),
        (None, BODIES),
        ("[].a.b", [{"a": {"b": body}} for body in BODIES]),
        ("a.b", [{"a.b": body} for body in BODIES]),
        ("utterances[].text", TALK),
        ("utterances.text", TALK),
        ("utterances[].text", [TALK]),
        ("log.talks[].utterances[].text", {"x": [1], "log": {"talks": [TALK], "n": 1}}),
        ("lines", {"lines": BODIES}),
    ],
)
def test_json_fields(tmp_path, name, field, document, indent):
    content = json.dumps(document, indent=indent) + "\n"
    assert sentences(save(tmp_path / name, content), text_field=field) == SENTENCES


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text('あ"\\]},\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab["), inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(json_values, st.integers(1, 9), st.sampled_from([None, 1]))
def test_json_is_read_the_same_wherever_its_chunks_end(other, size, indent):
    text = json.dumps({"before": other, **TALK, "after": other}, indent=indent)
    chunks = [text[at : at + size] for at in range(0, len(text), size)]
    assert "\n".join(texts("json", chunks, text_field="utterances[].text")) == "\n".join(BODIES)


def test_faults_in_json_are_named(tmp_path):
    path = save(tmp_path / "a.json", json.dumps(TALK, indent=1))
    refused(path, 'no text in the field "text".*id, utterances')
    refused(path, "no text.*id, utterances", text_field="turns[].text")
    refused(path, "no text.*by, text", text_field="utterances[].body")
    refused(save(path, '[\n{"text": "文だ。"},\n{"text": 文}\n]'), "line 3 is not JSON")
    refused(save(path, '[\n{"text": "文だ。"}'), "cut short")
    refused(save(path, "[" * 200_000), "nested too deeply")


def test_utterances_of_dialogues_repeat_freely(tmp_path):
    talks = [{"said": ["こんにちは。", own]} for own in made_up_sentences(9)]
    path = save(tmp_path / "a.json", json.dumps(talks))
    assert sentences(path, text_field="said[]").count("こんにちは。") == 9


@pytest.mark.parametrize(
    "name", ["a.csv", "a.csv.gz", "utf16.csv", "a.json", "nested.json", "a.parquet"]
)
def test_a_file_divided_among_tasks_gives_each_record_once(tmp_path, monkeypatch, name):
    said = [f'{text}\n1,"{text}' for text in made_up_sentences(200)]
    table = as_csv([["id", "text"], *enumerate(said)])
    records = [{"text": text} for text in said]
    content = {
        "a.csv": table,
        "a.csv.gz": gzip.compress(table.encode()),
        "utf16.csv": table.encode("utf-16"),
        "a.json": json.dumps(records, indent=1),
        "nested.json": json.dumps({"all": records}),
        "a.parquet": as_parquet({"text": said}, row_group_size=70),
    }[name]
    monkeypatch.setattr(pieces, "RANGE_BYTES", 200)
    monkeypatch.setattr(compression, "_CHUNK_BYTES", 333)
    monkeypatch.setattr(compression, "_COMPRESSED_CHUNK_BYTES", 50)
    field = "all[].text" if name == "nested.json" else None
    divided = pieces.divide(list_inputs([source(save(tmp_path / name, content), text_field=field)]))
    read = [[each.text for each in RangeReader(piece.ranges[0])] for piece in divided]
    assert "\n".join(text for own in read for text in own) == "\n".join(said)
    assert sum(map(bool, read)) > 4


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>店の案内</title>
<style>p::after {{ content: "飾りです" }}</style></head><body><nav><a>ホームへ</a></nav>
<h1>営業の時間</h1><script>alert("動きません。")</script><!-- 注釈です。 -->
<p>朝は<b>九時</b>に
  開き、<ruby>夜<rp>(</rp><rt>よる</rt><rp>)</rp></ruby>は閉めます<br>a&lt;b のとき&amp;を使う。
<table><tr><th>顧客<td>北浜物産<tr><td><p>枠の中の文です。</table>
<pre>print("例です")</pre><p hidden>隠した文です。<p>式<math>x</math>を解く。<li>最後の項目"""


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.html", "utf-8"), ("A.HTM", "Shift_JIS"), ("saved", "euc-jp")]
)
def test_html_gives_its_running_text(tmp_path, name, encoding):
    assert sentences(save(tmp_path / name, PAGE.format(encoding).encode(encoding))) == [
        "営業の時間",
        "朝は九時に開き、夜は閉めます",
        "a<b のとき&を使う。",
        "枠の中の文です。",
        "最後の項目",
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("---\ntitle: 題の名\n---\n## 使い方 {#usage}", "使い方"),
        ("- 1. `a<b`を**必ず**呼ぶ。", "a<bを必ず呼ぶ。"),
        ("`a``.b`を呼ぶ。", "a.bを呼ぶ。"),
        ("これは**「強調」**です[^1]。", "これは「強調」です。"),
        ("[手引き][a]を読む![図の名](a.png)。\n\n[a]: ../guide.md", "手引きを読む。"),
        ("| 列の名 | 値 |\n|---|---|\n| 北浜 | 1 |\n\n表を見る。", "表を見る。"),
        ("```py\n# 例の文です。\n```\n長い文を\n折り返す。", "長い文を折り返す。"),
        (":::message\n注意の文だ。\n:::\n<script>a='文だ'</script>", "注意の文だ。"),
    ],
)
def test_markdown_gives_its_running_text(markdown, expected):
    assert running_text(markdown, "markdown") == expected


def test_markup_is_removed_only_where_it_is_markup(tmp_path):
    text = "`x`と<b>y</b>は**同じ**&amp;です。"
    assert sentences(save(tmp_path / "a.txt", text)) == [text]
    assert sentences(save(tmp_path / "a.jsonl", json_lines([text]))) == [text]
    assert sentences(tmp_path / "a.jsonl", markup="html") == ["`x`とyは**同じ**&です。"]
    named = save(tmp_path / "b.jsonl", json.dumps({"path": "docs/a.md", "text": text}))
    for path, options in [
        (save(tmp_path / "a.md", text), {}),
        (tmp_path / "a.txt", {"format": "markdown"}),
        (tmp_path / "a.jsonl", {"markup": "markdown"}),
        (named, {}),
    ]:
        assert sentences(path, **options) == ["xとyは同じ&です。"]


def test_markup_that_is_nested_too_deeply_is_refused(tmp_path):
    refused(save(tmp_path / "a.html", "<div>" * 100_000), "nested more than")
    refused(save(tmp_path / "a.md", ">" * 100_000 + "奥の文だ。"), "nested more than")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.docx", zipped({"word/document.xml": "<w:t>文だ。</w:t>"}), ".docx"),
        ("a", zipped({"[Content_Types].xml": "", "a.txt": "文だ。"}), "Microsoft Office"),
        ("a.zip", zipped({"b.xlsx": zipped({"c": "文だ。"})}), "b.xlsx: .xlsx"),
        ("a.xml", "<a>文だ。</a>", ".xml"),
        ("a.txt", '<?xml version="1.0"?><a>文だ。</a>', "XML"),
        ("a.YML.gz", gzip.compress("a: 文だ。".encode()), ".yml"),
        ("a", b"%PDF-1.7\n\xff", "PDF"),
        ("a.txt", r"{\rtf1 a}", "RTF"),
    ],
)
def test_any_other_kind_of_file_is_refused_by_name(tmp_path, name, content, kind):
    refused(save(tmp_path / name, content), f"{kind} files are not read")


def test_a_text_field_must_apply_to_some_file(tmp_path):
    plain = save(tmp_path / "a.txt", "ただの文だ。")
    with pytest.raises(InputError, match=r"a\.txt: --text-field body cannot apply"):
        sentences(plain, text_field="body")
    refused(plain, "--markup html cannot apply", markup="html")
    save(tmp_path / "b.csv", as_csv(ROWS))
    assert sentences(tmp_path, text_field="body") == ["ただの文だ。", *SENTENCES]


@pytest.mark.parametrize(
    "lines",
    [
        ["はい,そうです。", "いいえ,違います。", "では,また。"],
        ["そうですね,はい", "いいえ,違います"],
        ["\t字下げした文だ。"] * 3,
        ["[1]番の文だ。", "{名前}を入れる。"],
    ],
)
def test_prose_is_not_taken_for_a_table_or_json(tmp_path, lines):
    assert sentences(save(tmp_path / "a.txt", "\n".join(lines))) == list(map(str.strip, lines))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_states_the_encoding(tmp_path, encoding):
    path = save(tmp_path / "a.txt", "\r\n".join(["\ufeff" + SENTENCES[0], "文だ"]).encode(encoding))
    assert sentences(path) == sentences(path, encoding="cp932") == [SENTENCES[0], "文だ"]


@pytest.mark.parametrize(
    "content",
    [
        "番号,顧客,本文\n1,北浜物産,明日届きます\n",
        "一月五日の記録\n" + "10:00\t北浜\t明日届きます\n" * 4,
    ],
)
def test_a_table_named_like_plain_text_is_not_counted_whole(tmp_path, content):
    refused(save(tmp_path / "a.txt", content), 'no column "text".*--format plain')
    assert sentences(tmp_path / "a.txt", text_field="3")[-1] == "明日届きます"
    assert "北浜" in sentences(tmp_path / "a.txt", format="plain")[-1]


def test_a_fragment_of_html_is_known_by_its_first_element(tmp_path):
    fragment = '<div><p>断片の<b>文</b>だ。</p><script>a = "値です"</script></div>'
    assert sentences(save(tmp_path / "saved", fragment)) == ["断片の文だ。"]
    assert sentences(save(tmp_path / "saved", "<p>は段落の印だ。")) == ["<p>は段落の印だ。"]


def test_a_page_that_hides_its_body_until_it_has_loaded_is_read():
    page = '<body style="display:none"><p>本文だ。<nav hidden><script hidden>a</script></nav>'
    assert running_text(page, "html") == "本文だ。"
