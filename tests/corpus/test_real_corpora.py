import json
import re
import zipfile

from corpus.samples import dump, page, save, sentences, source
from kanaforge_pipeline.corpus.formats.aozora import read_work
from kanaforge_pipeline.corpus.formats.records import Skipped

WIKI_MARKUP = re.compile(r"\[\[|\]\]|\{\{|\}\}|\||''|==|</?[a-z]+[ >]|&#?\w+;|https?:|\dpx|^[*#:;]")
AOZORA_MARKUP = re.compile(r"\[#|[《》|※]|/′*\\|^底本:|青空文庫")


def share_matching(pattern, texts):
    return sum(bool(pattern.search(text)) for text in texts) / len(texts)


def test_the_dump_has_no_markup_left(shared):
    texts = sentences(shared / "corpus/wikipedia/*.xml.bz2", "wikipedia")
    assert len(texts) > 25_000
    assert share_matching(WIKI_MARKUP, texts) < 0.0005


def test_aozora_has_no_markup_left(shared):
    texts = sentences(shared / "corpus/aozora/aozora-0.zip", "aozora")
    assert share_matching(AOZORA_MARKUP, texts) < 0.0005


def test_the_orthography_agrees_with_the_catalogue(shared):
    listed = (shared / "samples/aozora-orthography.tsv").read_text("utf-8").splitlines()
    truth = dict(line.split("\t") for line in listed)
    right = 0
    for path in shared.glob("corpus/aozora/*.zip"):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                text = archive.read(name).decode("cp932").replace("\r\n", "\n").replace("\r", "\n")
                (outcome,) = read_work([text], source(path, "aozora"))
                right += isinstance(outcome, Skipped) == (truth[name] != "新字新仮名")
    assert right / len(truth) >= 0.98


def test_inputs_that_break_other_tools(shared, tmp_path):
    cases = map(json.loads, (shared / "cases.jsonl").read_text("utf-8").splitlines())
    savers = {
        "wikitext": ("wikipedia", lambda text: dump(page("題", text))),
        "aozora": ("aozora", lambda text: text.encode("cp932")),
        "text": ("text", str),
    }
    for case in (case for case in cases if case["kind"] in savers):
        kind, saved = savers[case["kind"]]
        text = "\n".join(sentences(save(tmp_path / "case.txt", saved(case["input"])), kind))
        assert [wanted for wanted in case["has"] if wanted not in text] == [], case["id"]
        assert [unwanted for unwanted in case["lacks"] if unwanted in text] == [], case["id"]
