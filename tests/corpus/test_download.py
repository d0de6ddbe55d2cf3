"""Every address is that of a server on loopback, laid out like the real sites."""

import bz2
import hashlib
import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corpus.samples import dump, made_up_sentences, page, save, sentences, work, zipped
from kanaforge_pipeline.cli import main
from kanaforge_pipeline.configuring.build_file import read_build_file
from kanaforge_pipeline.corpus.download import client, wikimedia
from kanaforge_pipeline.corpus.download.recipe import read_recipe
from kanaforge_pipeline.corpus.download.sites import SITES
from kanaforge_pipeline.release.manifest.notices import licence_files
from kanaforge_pipeline.settings import BuildSettings

TEXTS = made_up_sentences(8000)
DUMP = bz2.compress(dump(*(page("題", text) for text in TEXTS)).encode(), 1)
NAME = "jawiki-20300101-pages-articles-multistream.xml.bz2"
DUMP_PATH = f"/jawiki/20300101/{NAME}"
EXPORTS = "/other/mediawiki_content_current/jawiki/"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append((self.path, self.headers))
        fault = site.faults[self.path].pop(0) if site.faults[self.path] else None
        if fault == "silence":
            return None
        content = site.files.get(self.path)
        if content is None or isinstance(fault, int):
            return self.reply(fault or 404, b"", {"Retry-After": "7"} if fault == 429 else {})
        tag = f'"{hashlib.sha1(content).hexdigest()}"'
        is_partial = self.headers["Range"] and self.headers["If-Range"] in (None, tag)
        start = int(self.headers["Range"][6:-1]) if is_partial else 0
        if start >= len(content):
            return self.reply(416, b"", {})
        self.reply(206 if is_partial else 200, content[start:], {"ETag": tag}, fault == "cut")

    def reply(self, status, body, headers, is_cut=False):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if is_cut else body)

    def log_message(self, *_):
        pass


def listing(*names):
    return "".join(f'<a href="{name}/">{name}/</a>\n' for name in ["..", *names]).encode()


def status(state, name):
    files = {name: {"size": len(DUMP), "sha1": hashlib.sha1(DUMP).hexdigest()}}
    jobs = {"articlesmultistreamdumprecombine": {"status": state, "files": files}}
    return json.dumps({"jobs": jobs | {"later": {"status": "waiting"}}}).encode()


def aozora_files(*later_rows):
    rows = ["作品ID,文字遣い種別,作品著作権フラグ,テキストファイルURL,テキストファイル最終更新日"]
    files, mirror = {}, {}
    for number, in_copyright, body in [(1, "なし", "波が高い。"), (2, "あり", "権利がある。")]:
        path = f"cards/000001/files/{number}_ruby"
        rows += [f"{number},新字新仮名,{in_copyright},https://www.aozora.gr.jp/{path}.zip,2020"] * 2
        files[f"/{path}.zip"] = zipped({"story.txt": work(body)})
        mirror[f"aozorabunko_text-master/{path}/{number}_ruby.txt"] = work(body)
    rows += ["3,新字新仮名,なし,,", "4,新字新仮名,なし,https://elsewhere.example/4.zip,2020"]
    rows += later_rows
    catalogue = zipped({"list.csv": "\r\n".join(rows).encode("utf-8-sig")})
    files["/index_pages/list_person_all_extended_utf8.zip"] = catalogue
    return files | {"/master.zip": zipped(mirror)}


@pytest.fixture
def site(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.faults, server.pauses = [], defaultdict(list), []
    server.files = aozora_files() | {
        "/jawiki/": listing("20300101", "20300120", "latest"),
        "/jawiki/20300101/dumpstatus.json": status("done", NAME),
        "/jawiki/20300120/dumpstatus.json": status("in-progress", NAME.replace("0101", "0120")),
        DUMP_PATH: DUMP,
    }
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client.time, "sleep", server.pauses.append)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def download(site, tmp_path):
    url = f"http://127.0.0.1:{site.server_port}"
    flags = [
        "--wikimedia-url",
        url,
        "--aozora-url",
        url,
        "--aozora-mirror-url",
        f"{url}/master.zip",
        *("--github-url", url, "--tatoeba-url", url),
    ]

    def run(*others, contact=("--contact", "me@example.org")):
        return main(["download", "--output", str(tmp_path), *flags, *contact, *others])

    return run


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def test_whole_corpora_are_fetched_once(site, download, tmp_path, capsys):
    assert download() == 0
    assert (tmp_path / "wikipedia" / NAME).read_bytes() == DUMP
    assert sentences(tmp_path / "aozora", "aozora") == ["波が高い。"]
    assert f"--aozora {tmp_path}/aozora" in capsys.readouterr().out
    for _, headers in site.requests:
        assert headers["User-Agent"].startswith("kanaforge/")
        assert headers["User-Agent"].endswith("(me@example.org)")
    site.requests.clear()
    assert download() == 0
    assert not {DUMP_PATH, "/master.zip"} & {path for path, _ in site.requests}


def test_a_sample_is_a_whole_small_corpus(site, download, tmp_path, monkeypatch):
    monkeypatch.setattr(wikimedia, "_MEGABYTE", 1250)
    monkeypatch.setattr(wikimedia, "_MARGIN_BYTES", 40_000)
    assert download("--sample") == 0
    sample = sentences(tmp_path / "wikipedia-sample", "wikipedia")
    assert len(sample) < len(TEXTS) / 2
    assert sample == TEXTS[: len(sample)]
    assert sentences(tmp_path / "aozora-sample", "aozora") == ["波が高い。"]
    assert "/master.zip" not in dict(site.requests)


def test_failures_are_retried_and_retry_after_is_obeyed(site, download, tmp_path):
    site.faults[DUMP_PATH] = [503, 429, "cut"]
    site.faults["/jawiki/"] = ["cut"]
    assert download("--only", "wikipedia") == 0
    assert site.pauses == [1, 1, 7, 1]
    assert site.requests[-1][1]["Range"] == f"bytes={len(DUMP) // 2}-"
    assert (tmp_path / "wikipedia" / NAME).read_bytes() == DUMP


def test_a_half_file_is_out_of_sight_and_the_next_run_resumes(site, download, tmp_path, capsys):
    site.faults[DUMP_PATH] = ["cut", *[500] * (client.ATTEMPTS - 1)]
    assert download("--only", "wikipedia") == 1
    assert f"{NAME}: HTTP 500" in capsys.readouterr().err
    assert visible(tmp_path / "wikipedia") == []
    assert download("--only", "wikipedia") == 0
    assert site.requests[-1][1]["Range"] == f"bytes={len(DUMP) // 2}-"
    assert sentences(tmp_path / "wikipedia", "wikipedia") == TEXTS


def test_a_file_that_changed_on_the_server_is_begun_again(site, download, tmp_path):
    current = site.files["/master.zip"]
    site.files["/master.zip"] = zipped({"old/a.txt": "old"})
    site.faults["/master.zip"] = ["cut", 403]
    assert download("--only", "aozora") == 1
    site.files["/master.zip"] = current
    assert download("--only", "aozora") == 0
    assert sentences(tmp_path / "aozora", "aozora") == ["波が高い。"]


@pytest.mark.parametrize(("corpus", "path"), [("wikipedia", DUMP_PATH), ("aozora", "/master.zip")])
def test_a_damaged_file_is_discarded(site, download, tmp_path, corpus, path):
    whole = site.files[path]
    site.files[path] = whole[:150] + bytes(4) + whole[154:]
    assert download("--only", corpus) == 1
    assert visible(tmp_path / corpus) == []
    site.files[path] = whole
    assert download("--only", corpus) == 0


def test_a_newer_export_replaces_the_dump_and_nothing_else(site, download, tmp_path):
    assert download("--only", "wikipedia") == 0
    save(tmp_path / "wikipedia/README.md", "mine")
    names = ["jawiki-2030-02-01-p1p9.xml.bz2", "jawiki-2030-02-01-p10p20.xml.bz2"]
    folder = f"{EXPORTS}2030-02-01/xml/bzip2/"
    sums = "".join(f"{hashlib.sha256(DUMP).hexdigest()}  {name}\n" for name in [*names, "../x"])
    site.files |= {
        EXPORTS: listing("2030-02-01", "2030-03-01"),
        f"{folder}SHA256SUMS": sums.encode(),
    }
    site.files |= {folder + name: DUMP for name in names}
    assert download("--only", "wikipedia") == 0
    assert visible(tmp_path / "wikipedia") == sorted(["README.md", *names])


def test_wikimedia_is_not_asked_without_a_contact(site, download, capsys):
    assert download(contact=()) == 1
    assert "--contact" in capsys.readouterr().err
    assert site.requests == []


def test_a_changed_catalogue_fetches_only_what_the_mirror_lacks(site, download, tmp_path, caplog):
    assert download("--only", "aozora") == 0
    row = "{0},新字新仮名,なし,https://www.aozora.gr.jp/cards/000001/files/{0}_ruby.zip,2999-01-01"
    site.files |= aozora_files(row.format(1), row.format(5), row.format(6))
    site.files["/cards/000001/files/1_ruby.zip"] = zipped({"a.txt": work("直した文だ。")})
    site.files["/cards/000001/files/5_ruby.zip"] = zipped({"a.txt": work("新しい話だ。", "港")})
    site.requests.clear()
    assert download("--only", "aozora") == 0
    assert "/master.zip" not in dict(site.requests)
    assert sentences(tmp_path / "aozora", "aozora") == ["直した文だ。", "新しい話だ。"]
    assert "1 works are missing" in caplog.text
    assert "6_ruby" in (tmp_path / "aozora/.kept/missing.txt").read_text()


TALK = json.dumps({"turns": [{"by": "北浜", "said": "明日は休みです。"}]})
TALK_LISTING = f"{hashlib.sha256(TALK.encode()).hexdigest()}  talks/1.json\n"
RECIPE = f"""
sources:
  - name: talks
    counted_as: ours
    url: https://github.com/team/talks/archive/abc.zip
    files: talks/*.json
    sha256: {hashlib.sha256(TALK_LISTING.encode()).hexdigest()}
    text_field: turns[].said
    weight: 2
    credit: the team's talks
    licence: CC BY 4.0
  - name: examples
    url: https://downloads.tatoeba.org/examples.tsv.bz2
    text_field: 3
    licence: CC0
  - {{name: wiki, kind: wikipedia, fetch: wikimedia, licence: CC BY-SA 4.0,
     url: "https://dumps.wikimedia.org/jawiki"}}
"""
ARCHIVE_PATH = "/team/talks/archive/abc.zip"


@pytest.fixture
def cook(site, download, tmp_path):
    site.files[ARCHIVE_PATH] = zipped({"talks-abc/talks/1.json": TALK, "talks-abc/a.png": b"\0"})
    site.files["/examples.tsv.bz2"] = bz2.compress("1\tjpn\t例の文です。\n".encode())
    recipe = save(tmp_path / "recipe.yml", RECIPE)
    return lambda *flags: download("--recipe", str(recipe), *flags, contact=())


def test_a_recipe_leads_to_a_build_file_with_fields_weights_and_credits(
    site, cook, tmp_path, capsys
):
    assert cook() == 0
    assert f"build --config {tmp_path}/build.yml" in capsys.readouterr().out
    assert main(["sentences", "--config", str(tmp_path / "build.yml")]) == 0
    assert capsys.readouterr().out.split() == ["明日は休みです。", "例の文です。", *TEXTS]
    file = read_build_file(str(tmp_path / "build.yml"))
    assert [source.weight for source in file.sources] == [2, None, None]
    notice = licence_files(BuildSettings(tuple(file.sources), "out"))["NOTICE.txt"].decode()
    assert f"ours: the team's talks (https://github.com{ARCHIVE_PATH}), under CC BY 4.0" in notice
    site.requests.clear()
    assert cook() == 0
    assert not {ARCHIVE_PATH, DUMP_PATH} & dict(site.requests).keys()


def test_a_source_that_has_gone_is_named_and_can_be_skipped(site, cook, tmp_path, capsys):
    del site.files[ARCHIVE_PATH]
    assert cook() == 1
    assert "abc.zip: HTTP 404). Run again, or go on without: add --skip talks" in (
        capsys.readouterr().err
    )
    assert visible(tmp_path / "wiki") == [NAME]
    assert cook("--skip", "talks") == 0
    file = read_build_file(str(tmp_path / "build.yml"))
    assert [source.name for source in file.sources] == ["examples", "wiki"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"top/talks/1.json": TALK + " "}), "the checksum is"),
        (zipped({"top/moved/1.json": TALK}), "no file in the archive matches talks/*.json"),
        (b"<html>Sign in</html>", "not a zip file"),
    ],
)
def test_other_content_than_the_recipe_pins_is_refused(
    site, cook, tmp_path, capsys, content, cause
):
    site.files[ARCHIVE_PATH] = content
    assert cook("--only", "talks") == 1
    assert cause in capsys.readouterr().err
    assert visible(tmp_path / "talks") == []


def test_a_site_that_does_not_answer_is_waited_for_once(site, cook, capsys):
    site.faults[ARCHIVE_PATH] = ["silence"] * client.ATTEMPTS
    assert cook() == 1
    assert "--skip talks --skip examples --skip wiki" in capsys.readouterr().err
    assert len(site.requests) == client.ATTEMPTS


def test_an_edited_build_file_is_not_overwritten(cook, tmp_path):
    assert cook("--only", "talks") == cook("--only", "examples") == 0
    edited = (tmp_path / "build.yml").read_text() + "order: 3\n"
    assert "talks" not in edited
    save(tmp_path / "build.yml", edited)
    assert cook("--only", "talks") == 0
    assert (tmp_path / "build.yml").read_text() == edited
    assert "talks" in (tmp_path / "build.new.yml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("licence: CC0", "license: CC0", "line 15: unknown key 'license'; did you mean licence?"),
        ("licence: CC0", "", "line 12: a source needs `licence`"),
        ("name: examples", "name: ../up", "line 12: name must be"),
        ("name: examples", "name: Talks", "line 12: two sources are named"),
        ("https://downloads.tatoeba.org", "file://", "line 13: url must be"),
        ("text_field: 3", "works: 3", "line 14: works goes with `fetch: aozora`"),
    ],
)
def test_a_fault_in_a_recipe_is_named_before_any_request(
    site, cook, tmp_path, capsys, old, new, cause
):
    save(tmp_path / "recipe.yml", RECIPE.replace(old, new))
    assert cook() == 1
    assert f"recipe.yml, {cause}" in capsys.readouterr().err
    assert site.requests == []


def test_the_built_in_recipes_pin_what_can_be_pinned():
    everyday, full = read_recipe("everyday"), read_recipe("full")
    assert [source.name for source in full] == [source.name for source in everyday]
    assert not any(source.first_mb or source.works for source in full)
    for source in everyday:
        assert source.url.startswith(tuple(SITES.values()))
        assert source.credit
        if source.url.startswith(SITES["github_url"]):
            assert source.sha256
            assert re.search("/[0-9a-f]{40}[./]", source.url)
