"""The gate on real models: the same text for both, also when the current one is damaged."""

import json
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kanaforge.accuracy.changes import ChangedConversion, Conversions
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate import common_text
from kanaforge_pipeline.release.gate.measuring import judge_again
from kanaforge_pipeline.release.publication import Publication
from kanaforge_pipeline.report.page import render_page
from kanaforge_pipeline.settings import BuildSettings, GateSettings
from kanaforge_pipeline.storage.stored_model import ModelFiles
from kanaforge_schemas.layout import find_version
from kanaforge_schemas.manifest import Manifest

SAMPLE = Path(__file__).parents[2] / "sample"


@pytest.fixture(scope="session")
def good(sample_model):
    return find_version(sample_model)


@pytest.fixture(scope="session")
def garbage(build_once, run_folder):
    """As many sentences as the sample has, but all from an error log."""
    log = run_folder / "error-log.txt"
    log.write_text("".join(f"エラー{n}番、接続に失敗しました。\n" for n in range(400)))
    return find_version(build_once("garbage-model", "--text", f"log={log}"))


@pytest.fixture
def current(good, tmp_path):
    return Path(shutil.copytree(good, tmp_path / "versions" / good.name))


def judged(current, new, fingerprint="other inputs", **settings):
    gate = GateSettings(max_source_shrink=1)
    chosen = BuildSettings((), str(current.parents[1]), gate=gate, **settings)
    return judge_again(Job(chosen, "new", str(new), "", "", fingerprint, current.name))


def damage(folder, pattern):
    for path in folder.glob(pattern):
        content = bytearray(path.read_bytes())
        content[0] ^= 1
        content[len(content) // 2] ^= 1
        path.write_bytes(content)


def test_garbage_is_rejected_without_any_test_set(current, garbage):
    verdict = judged(current, garbage)
    assert "the unknown-bigram rate rose" in " ".join(verdict.objections)


def test_a_model_with_the_same_counts_that_converts_worse_is_rejected(current, good, tmp_path):
    new = shutil.copytree(good, tmp_path / "new")
    backwards = {"bigram_weight": -5, "ngram_weight": -5}
    (new / "manifest.json").write_bytes(replace(Manifest.read(new), weights=backwards).to_json())
    verdict = judged(current, new)
    assert {each.kind for each in verdict.findings if each.objection} == {"word errors"}
    assert verdict.conversions.regressions > verdict.conversions.gains


def test_the_same_model_gets_the_same_figures(current, good):
    verdict = judged(current, good)
    assert {"word errors", "unknown bigrams"} <= {each.kind for each in verdict.findings}
    assert all(each.current == each.new and not each.objection for each in verdict.findings)
    assert verdict.conversions.compared > 20 and verdict.conversions.changed == 0


@pytest.mark.parametrize(
    "pattern", ["manifest.json", "counts/2gram/*", "sentences/part-00000.parquet"]
)
def test_a_damaged_model_is_replaced_by_a_sound_one(current, good, pattern):
    damage(current, pattern)
    verdict = judged(current, good)
    assert pattern.rstrip("*") in verdict.damage[0]
    assert verdict.findings and not verdict.objections


@pytest.mark.parametrize("pattern", ["manifest.json", "counts/2gram/*"])
def test_garbage_does_not_replace_a_damaged_model(current, garbage, pattern):
    damage(current, pattern)
    assert "the unknown-" in " ".join(judged(current, garbage).objections)


@pytest.mark.parametrize(
    ("patterns", "objection"),
    [(["index.bin"], "regressed"), (["index.bin", "lexicon/*"], "too damaged to tell")],
)
def test_must_cases_hold_against_a_damaged_model(current, good, garbage, patterns, objection):
    for pattern in patterns:
        damage(current, pattern)
    must = current.parents[1] / "must.tsv"
    must.write_text("なつはあつい\t夏は暑い\n")
    assert objection in judged(current, garbage, must=(str(must),)).objections[0]
    assert not judged(current, good, must=(str(must),)).objections


def test_must_cases_hold_when_the_current_model_is_gone(current, good, garbage):
    shutil.rmtree(current)
    must = current.parents[1] / "must.tsv"
    must.write_text("なつはあつい\t夏は暑い\n")
    assert "too damaged to tell" in judged(current, garbage, must=(str(must),)).objections[0]
    assert not judged(current, good).objections


def test_without_any_comparison_only_a_build_of_the_same_inputs_passes(current, good):
    damage(current, "sentences/*")
    assert "cannot be compared" in judged(current, good).objections[0]
    assert not judged(current, good, Publication.read(str(current)).fingerprint).objections


def test_a_counted_sentence_does_not_vouch_for_its_own_bigrams(tmp_path):
    tables = {
        "sentences/0": {"text": ["a b", "a b", "a c", "a d"], "held_out": [False] * 3 + [True]},
        "counts/2gram/0": {
            "w1": ["<eos>", "a", "a", "b", "c"],
            "w2": ["a", "b", "c", "<eos>", "<eos>"],
            "count": [3, 2, 1, 2, 1],
        },
    }
    for path, columns in tables.items():
        (tmp_path / path).parent.mkdir(parents=True)
        pq.write_table(pa.table(columns), tmp_path / path)
    model = ModelFiles(str(tmp_path), dict.fromkeys(tables))
    sentences = ["a b", "a d", "a c b"]
    times = common_text.times_counted(model, sentences)
    assert times.tolist() == [2, 0, 0]
    words = common_text.split_words(sentences, "whitespace")
    assert common_text.unknown_bigrams(model, words, times) == [(2, 3), (2, 3), (1, 4)]


def test_the_page_opens_with_what_changed(current, garbage):
    verdict = judged(current, garbage)
    planted = ChangedConversion("よみ", "<script>古", "<script>新", "regression")
    verdict = replace(verdict, conversions=Conversions(1, 1, 0, 1, [planted]))
    job = Job(BuildSettings((), ""), "new", str(garbage), "", "")
    report = json.loads((garbage / "reports/fallback.json").read_bytes())
    page = render_page(job, Manifest.read(garbage), 0, report, defaultdict(str), verdict)
    opening = page.partition("<body>")[2].partition("This model")[0]
    assert current.name in opening and "The gate rejected this model" in opening
    total = next(each for each in verdict.findings if each.kind == "unknown bigrams")
    assert f">{total.current:.2%}<td>{total.new:.2%}" in opening
    assert "<td>everyday<td" in opening
    assert "&lt;script&gt;<mark>古</mark>" in opening and "<script>" not in page
