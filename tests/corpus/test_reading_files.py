import bz2
import gzip
import io
import json
import lzma
import random

import pytest
import zstandard

from corpus.samples import (
    DUMP_FOOTER,
    DUMP_HEADER,
    dump,
    json_lines,
    made_up_sentences,
    page,
    refused,
    rejected_records,
    run_stages,
    save,
    selected,
    sentences,
    source,
    work,
    zipped,
)
from kanaforge_pipeline.corpus.formats import records
from kanaforge_pipeline.corpus.sources import bzip2, compression, pieces, shards
from kanaforge_pipeline.corpus.sources.inputs import list_inputs
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError
from operating.bucket import Bucket

TEXTS = made_up_sentences(300)
TEXTS_IN_JIS = ["あしたは晴れるといいですね", "そうですね"]
COMPRESSORS = {
    "bz2": bz2.compress,
    "gz": gzip.compress,
    "xz": lzma.compress,
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def in_format(form, texts):
    if form == "dump":
        return dump(*(page("題", text) for text in texts))
    if form == "docs":
        return "".join(f'<doc id="1" url="u" title="題">\n題\n\n{t}\n</doc>\n' for t in texts)
    return json_lines(texts) if form == "json" else "\r\n".join(texts)


def in_streams(content, compress, size):
    return b"".join(compress(content[at : at + size]) for at in range(0, len(content), size))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_stream_of_a_compressed_file_is_read(tmp_path, suffix):
    content = in_streams(in_format("dump", TEXTS).encode(), COMPRESSORS[suffix], 1000)
    assert sentences(save(tmp_path / f"a.{suffix}", content), "wikipedia") == TEXTS


@pytest.mark.parametrize("suffix", [*COMPRESSORS, "zip"])
def test_a_cut_or_damaged_file_fails_by_name(tmp_path, suffix):
    text = "\n".join(TEXTS).encode()
    whole = zipped({"a": text}) if suffix == "zip" else in_streams(text, COMPRESSORS[suffix], 6000)
    path = tmp_path / f"a.{suffix}"
    for size in (0, 3, 12, len(whole) // 3, len(whole) - 40, len(whole) - 1):
        refused(save(path, whole[:size]), "cut short")
    second_stream = max(100, whole.find(whole[:3], 100))
    for at in (50, second_stream, second_stream + 60):
        refused(save(path, whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]), "")


@pytest.mark.parametrize("form", ["dump", "docs", "json"])
def test_a_file_cut_within_a_record_fails_by_name(tmp_path, form):
    refused(save(tmp_path / "a", in_format(form, TEXTS)[:-16]), "cut short", "wikipedia")


@pytest.mark.parametrize("form", ["dump", "docs", "json", "plain"])
@pytest.mark.parametrize("packing", ["none", "bz2", "gz", "zst", "zip"])
def test_a_file_divided_among_tasks_gives_each_record_once(tmp_path, monkeypatch, form, packing):
    texts = [*TEXTS[:20], "あ" * 1500, *TEXTS[20:40]]
    content = in_format(form, texts).encode()
    monkeypatch.setattr(compression, "_COMPRESSED_CHUNK_BYTES", 50)
    if packing in COMPRESSORS:
        content = in_streams(content, COMPRESSORS[packing], 211)
    elif packing == "zip":
        content = zipped({f"{i}": in_format(form, [text]) for i, text in enumerate(texts)})
    for size in (97, 251):
        monkeypatch.setattr(pieces, "RANGE_BYTES", size)
        state = run_stages(tmp_path, source(save(tmp_path / "a", content)))
        assert selected(state) == texts
        assert state.manifest["accounting"]["text"]["pieces"]["read"] > 1


def test_a_divided_dump_must_still_have_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "RANGE_BYTES", 500)
    content = in_format("dump", TEXTS[:40]).removesuffix(DUMP_FOOTER).encode()
    refused(save(tmp_path / "a", in_streams(content, bz2.compress, 300)), "cut short", "wikipedia")


def test_one_bzip2_stream_is_read_from_any_offset(monkeypatch):
    monkeypatch.setattr(bzip2, "_READ_BYTES", 4099)
    content = random.Random(0).randbytes(450_000)
    packed = bz2.compress(content, 1)
    blocks = list(bzip2.read_blocks(io.BytesIO(packed), 0))
    assert len(blocks) == 5
    assert b"".join(block for _, block in blocks) == content
    for start in (5, blocks[2][0], blocks[2][0] + 1, len(packed) - 3):
        found = list(bzip2.read_blocks(io.BytesIO(packed), start))
        assert found == [block for block in blocks if block[0] >= start]


def test_a_block_mark_that_is_only_data():
    # A block lists the byte values that it uses as a bitmap. These make it spell the mark.
    values = [i for i in range(48) if 0x314159265359 >> 47 - i & 1]
    packed = bz2.compress(bytes(values) * 9)
    assert len(bzip2._find_marks(packed, 0)) == 3
    assert list(bzip2.read_blocks(io.BytesIO(packed), 0)) == [(4, bytes(values) * 9)]
    assert list(bzip2.read_blocks(io.BytesIO(packed), 8)) == []


def test_only_articles_are_read(tmp_path):
    pages = [
        page("港", "港の記事だ。"),
        page("ノート:港", "議論の文だ。", namespace=1),
        page("みなと", "転送の文だ。", extra='<redirect title="港"/>'),
        page("湊", "#転送 [[港]]"),
        page("Wikipedia:方針", "方針の文だ。").replace("<ns>0</ns>", ""),
        page("空", ""),
    ]
    save(tmp_path / "in/dump.xml", dump(*pages))
    save(tmp_path / "in/jawiki-pages-articles-multistream-index.txt.bz2", bz2.compress(b"1:2:a"))
    save(tmp_path / "in/SHA256SUMS", "0  dump.xml")
    cirrus = [{"index": {"_id": 1}}, {"namespace": 0, "title": "岬", "text": "岬の記事だ。"}]
    cirrus += [{"index": {"_id": 2}}, {"namespace": 4, "title": "案内", "text": "案内の文だ。"}]
    save(tmp_path / "in/sub/cirrus.json", "\n".join(map(json.dumps, cirrus)))
    state = run_stages(tmp_path, source(tmp_path / "in", "wikipedia"))
    assert selected(state) == ["港の記事だ。", "岬の記事だ。"]
    account = state.manifest["accounting"]["wikipedia"]
    assert account["files"] == {"read": 4, "kept": 2, "dropped": {"not_text": 2}}
    dropped = {"not_an_article": 3, "redirect": 2, "no_sentences": 1}
    assert account["documents"] == {"read": 8, "kept": 2, "dropped": dropped, "held_out": 0}


def test_aozora_works_loose_zipped_and_in_a_checkout(tmp_path):
    save(tmp_path / "cards/1/a.txt", work("この話の底本は日記である。", "一"))
    save(tmp_path / "cards/2/b.zip", zipped({"b.txt": work("波が高い。", "二"), "fig.png": b"\0"}))
    save(
        tmp_path / "cards/3/c.txt", "三の題\r作者\r\r風が強い。\r\r底本：「本」の社".encode("cp932")
    )
    save(tmp_path / "cards/4/d.txt", work("笑つてゐるやうだ。", "四"))
    save(tmp_path / "README.md", "説明の文だ。")
    save(tmp_path / ".git/e.txt", b"\xff\0")
    modern = ["この話の底本は日記である。", "波が高い。", "風が強い。"]
    assert sentences(tmp_path, "aozora") == modern
    assert sentences(tmp_path, "aozora", keep_old_orthography=True) == [
        *modern,
        "笑つてゐるやうだ。",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis", "euc-jp", "iso2022_jp"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    path = save(tmp_path / "a", line_end.join(TEXTS_IN_JIS).encode(encoding))
    assert sentences(path, encoding=None if encoding == "utf-8-sig" else encoding) == TEXTS_IN_JIS


@pytest.mark.parametrize(
    ("saved", "declared"),
    [
        ("cp932", None),
        ("utf-16-le", None),
        ("iso2022_jp", None),
        ("euc_jp", "cp932"),
        ("utf-8", "cp932"),
        ("utf-8", "latin-1"),
    ],
)
def test_the_wrong_encoding_fails_by_name(tmp_path, saved, declared):
    path = save(tmp_path / "a", "\n".join(TEXTS_IN_JIS).encode(saved))
    refused(path, "set the source's encoding", encoding=declared)


@pytest.mark.parametrize("line", ["तमाम कमल", "тот тут", "アイウエオカキ"])
def test_text_without_hiragana_is_not_taken_for_another_encoding(tmp_path, line):
    assert sentences(save(tmp_path / "a", f"{line}\n" * 9), tokenizer="whitespace") == [line] * 9


def test_sources_in_a_bucket(monkeypatch):
    monkeypatch.setattr(pieces, "RANGE_BYTES", 1500)
    with Bucket.emulated(monkeypatch):
        packed = in_streams(in_format("dump", TEXTS[:100]).encode(), bz2.compress, 2000)
        files.write_bytes("gs://bkt/in/a.bz2", packed)
        files.write_bytes("gs://bkt/in/sub/b.zip", zipped({"b": in_format("json", TEXTS[100:])}))
        files.write_bytes("gs://bkt/in/.hidden", b"\0")
        files.write_bytes("gs://bkt/inside", b"\0")
        assert sentences("gs://bkt/in", "wikipedia") == TEXTS
        assert sentences("gs://bkt/in/*.bz2", "wikipedia") == TEXTS[:100]
        assert sentences("gs://bkt/in/sub/b.zip", "wikipedia") == TEXTS[100:]
        refused("gs://bkt/in/*.txt", "matches no file")
        before = list_inputs([source("gs://bkt/in/a.bz2")])
        files.write_bytes("gs://bkt/in/a.bz2", packed[::-1])
        assert list_inputs([source("gs://bkt/in/a.bz2")]) != before


def test_the_text_field_is_a_setting(tmp_path):
    path = save(tmp_path / "a.jsonl", '{"body": "本文の欄だ。"}\n')
    assert sentences(path, text_field="body") == ["本文の欄だ。"]
    refused(path, 'line 1: no text in the field "text"')


def test_files_of_another_kind_are_named(tmp_path, monkeypatch):
    refused(save(tmp_path / "a", "ただの文だ。"), "--text", "wikipedia")
    refused(save(tmp_path / "a", zipped({"b": zipped({"c": zipped({"d": "文だ"})})})), "nested")
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 100)
    refused(save(tmp_path / "a", "あ" * 101), "more than 100 characters")


def test_missing_and_empty_input(tmp_path):
    refused(tmp_path / "none.txt", "no such file")
    refused(tmp_path / "*.txt", "matches no file")
    refused(tmp_path, "empty folder")
    save(tmp_path / "empty.txt", "")
    save(tmp_path / "blank.txt", "\n \n")
    with pytest.raises(InputError, match="the corpus is empty"):
        sentences(tmp_path)
    save(tmp_path / "a[1].txt", "文がある。")
    assert sentences(tmp_path) == sentences(tmp_path / "a[1].txt") == ["文がある。"]
    assert len(list_inputs([source(tmp_path), source(tmp_path / "*.txt")])) == 3


def test_bad_records_are_set_aside_with_their_place(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "RANGE_BYTES", 500)
    lines = json_lines(TEXTS).splitlines()
    lines[1], lines[249] = '{"text": 3}', '{"text": "壊れた'
    first = save(tmp_path / "a.jsonl", "\r\n".join(lines))
    broken = page("題", "文").replace("</title>", "")
    second = save(tmp_path / "b.xml", dump(page("題", "良い文だ。"), broken))
    state = run_stages(tmp_path, source(first), source(second, "wikipedia"))
    assert len(selected(state)) == 299
    rows = rejected_records(state)
    assert [(row["path"], row["line"], row["cause"].split(":")[0]) for row in rows] == [
        (str(first), 2, 'no text in the field "text" (the keys are text)'),
        (str(first), 250, "not JSON"),
        (str(second), DUMP_HEADER.count("\n") + 6, "malformed XML"),
    ]
    assert rows[1]["excerpt"] == lines[249]


def test_too_many_bad_records_fail_the_build(tmp_path):
    assert sentences(save(tmp_path / "a.jsonl", "[\n" * 5 + json_lines(TEXTS))) == TEXTS
    refused(save(tmp_path / "a.jsonl", "[\n" * 6 + json_lines(TEXTS)), "line 1.*6 of 306")


def test_annotated_lines(tmp_path):
    path = save(tmp_path / "a", ";; 注釈\n港/みなと \t へ/へ ;; 注\n\n港 へ/へ\nみなと/港\n")
    state = run_stages(tmp_path, source(path, "annotated"), holdout=0.99)
    assert selected(state) == ["港/みなと へ/へ"]
    assert [row["line"] for row in rejected_records(state)] == [4, 5]


def test_the_whitespace_tokenizer_gets_lines_as_they_are(tmp_path):
    lines = ["# Ａ  b. c", "a <eos> b", *["again"] * 9]
    assert sentences(save(tmp_path / "a", "\n\n".join(lines)), tokenizer="whitespace") == lines


def test_shards_are_bounded_even_within_a_document(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 500)
    path = save(tmp_path / "a", json_lines(["".join(TEXTS[:200]), *TEXTS[200:]]))
    state = run_stages(tmp_path, source(path))
    assert selected(state) == TEXTS
    assert max(shard.characters for shard in state.shards) <= 500
    assert sum(shard.characters for shard in state.shards) == len("".join(TEXTS))
