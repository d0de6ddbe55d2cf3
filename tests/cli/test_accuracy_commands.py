"""`convert`, `evaluate` and `tune`, on a converter whose paths and costs are known."""

import io
import json
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from kanaforge.cli import options
from kanaforge.cli.main import main
from kanaforge.model import loading
from kanaforge.weights import RerankingWeights
from kanaforge_schemas.errors import InputError
from made_up_paths import cost, path

# A length weight above 1 turns the first reading, and one above 2 the second as well.
PATHS = {
    "きしゃ": [path("木社", tokens=2), path("汽車", unigram=1, tokens=1)],
    "はいしゃ": [path("歯医者", tokens=2), path("敗者", unigram=2, tokens=1)],
}
MODELS = {"old": RerankingWeights(length_weight=0.9), "new": RerankingWeights(length_weight=3)}


class KnownConverter:
    def __init__(self, weights):
        self.weights = weights

    def k_best(self, reading, k=10, weights=None, context=""):
        if len(reading) > 9:
            raise InputError("too long")
        paths = [path("貴社")] if context else PATHS.get(reading, [path(reading)])
        return sorted(paths, key=lambda each: cost(each, weights or self.weights))[:k]

    def convert(self, reading, weights=None, context=""):
        return self.k_best(reading, 1, weights, context)[0].surface

    def convert_many(self, readings, weights=None, context=""):
        return [self.convert(reading, weights, context) for reading in readings]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        options,
        "load_converter",
        lambda arguments, model=None: KnownConverter(MODELS[model or arguments.model]),
    )
    monkeypatch.setattr(loading, "read_corpus_weights", lambda _: MODELS["old"])
    Path("train.tsv").write_text("きしゃ\t汽車\n", "utf-8")
    Path("dentist.tsv").write_text("はいしゃ\t歯医者\n", "utf-8")
    Path("long.yml").write_text("engine: {reranking_weights: {length_weight: 3}}\nkeymap: 1\n")

    def run(command, status=0):
        assert main(command.split()) == status
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in command else output

    return run


def test_flags_beat_the_config_which_beats_the_model(run):
    convert = "convert きしゃ はいしゃ --model old"
    assert run(convert) == "木社\n歯医者\n"
    assert run(f"{convert} --config long.yml") == "汽車\n敗者\n"
    assert run(f"{convert} --config long.yml --length-weight 1.5") == "汽車\n歯医者\n"
    assert run(f"{convert} --length-weight nan", status=1) == ""


def test_convert_gives_a_line_for_each_line_in(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("きしゃ\r\n\na\tb".encode())))
    assert run("convert --model new") == "汽車\n\na\tb\n"


def test_a_refused_line_is_named_after_those_before_it_are_answered(run, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a\n0123456789\nb\n")))
    assert main(["convert", "--model", "new"]) == 1
    assert capsys.readouterr() == ("a\n", "kanaforge: error: standard input, line 2: too long\n")


def test_left_context_reaches_the_converter(run):
    assert run("convert きしゃ --model old --context 御 --json")["surface"] == "貴社"
    item = {"input": "キシャ", "context_text": "御", "expected_output": ["貴社"]}
    Path("bench.json").write_text(json.dumps([item]))
    assert run("evaluate bench.json --model old --json")["total"]["exact"] == 1


def test_evaluate_reports_each_file_and_the_total(run):
    report = run("evaluate train.tsv dentist.tsv --model old --errors --json")
    assert report["total"] == {
        "cases": 2,
        "exact": 0.5,
        "character_error_rate": 0.4,
        "top5": 1,
        "top10": 1,
        "lcs_recall": 0.6,
        "word_error_rate": 0.4 if find_spec("sudachipy") else None,
    }
    assert [[error["rank"] for error in file["errors"]] for file in report["files"]] == [[2], []]
    assert "40.00%" in run("evaluate train.tsv dentist.tsv --model old").splitlines()[-1]


@pytest.mark.parametrize(
    "change", ["--model new --baseline-model old", "--model old --config long.yml"]
)
def test_a_must_regression_is_listed_and_fails(run, change):
    command = f"evaluate --should train.tsv --must dentist.tsv {change}"
    should, must = (file["comparison"] for file in run(f"{command} --json", status=1)["files"])
    assert [gain["surface"] for gain in should["gains"]] == ["汽車"]
    assert [loss["baseline_surface"] for loss in must["regressions"]] == ["歯医者"]
    assert "Regressions in dentist.tsv" in run(command, status=1)
    run(f"evaluate --must train.tsv --should dentist.tsv {change}", status=0)


def test_a_wrong_must_case_fails_unless_the_baseline_has_it_wrong_too(run):
    assert "木社" in run("evaluate --must train.tsv --model old", status=1)
    run("evaluate --must dentist.tsv --model new --baseline-config long.yml", status=0)


@pytest.mark.parametrize("method", ["descent", "grid"])
def test_tune_writes_weights_that_convert_then_uses(run, method):
    Path("train.tsv").write_text("きしゃ\t汽車\n" * 200, "utf-8")
    report = run(f"tune train.tsv --must dentist.tsv --model old --method {method} --json")
    assert report["files"]["train.tsv"]["fitted"]["exact"] == 1
    assert report["files"]["train.tsv"]["cross_validated"]["exact"] == 0
    assert run("convert きしゃ はいしゃ --model old --config config.yml") == "汽車\n歯医者\n"


def test_tune_updates_its_config_in_place_and_names_what_stays_wrong(run):
    output = run("tune train.tsv --must dentist.tsv --model old --config long.yml")
    assert "still wrong: はいしゃ" in output
    saved = yaml.safe_load(Path("long.yml").read_text())
    assert saved["keymap"] == 1
    assert saved["engine"]["reranking_weights"]["bigram_weight"] == 1
