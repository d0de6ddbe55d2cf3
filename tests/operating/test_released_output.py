"""An output folder and a cache that release 0.1.0 wrote carry on."""

import json
import os
import tarfile
from pathlib import Path

import pytest

from kanaforge import NgramCounts
from kanaforge_pipeline.cli import main
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate.measuring import judge_again
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_schemas.layout import find_version
from operating.commands import Site, checksums, sentences


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "fixtures/format-1/schedule.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with Site(tmp_path) as site:
        site.first, site.last = sorted(os.listdir(site.model / "versions"))
        (site.rejected,) = os.listdir(site.model / "rejected")
        yield site


def build(site):
    flags = ["--order=2", "--holdout=0.15", "--cache=cache", "--prune-cache"]
    return site.call_build(*flags)


def test_the_next_build_compares_with_the_old_model_and_publishes(released):
    old = checksums(released.model / "versions" / released.last)
    assert "WARNING" not in build(released).succeeds().log
    summary = released.summary()
    assert (summary["status"], summary["current"]) == ("published", summary["run"])
    figures = {check["subject"]: check for check in summary["checks"]}
    assert figures["sentences of b"]["current"] == 110
    rate = figures["unknown-bigram rate"]
    assert 0 < rate["current"] == pytest.approx(rate["new"], abs=0.05)
    assert main(["rollback", f"--output={released.model}"]) == 0
    assert checksums(released.model / "current") == old


def test_the_old_model_keeps_a_worse_one_out(released):
    (released.folder / "a.txt").write_text(sentences(1, 300, vocabulary=500))
    build(released).fails_with("the unknown-bigram rate rose", status=3)
    assert released.current() == released.last


def test_versions_accept_and_rollback(released, capsys):
    def run(*words):
        return main([*words, f"--output={released.model}"]), released.current()

    run("versions", "--json")
    states = [each["state"] for each in json.loads(capsys.readouterr().out)]
    assert states == ["kept", "rejected", "current"]
    assert run("accept") == (1, released.last)
    assert run("accept", released.rejected) == (0, released.rejected)
    assert [run("rollback"), run("rollback")] == [(0, released.last), (0, released.first)]
    assert NgramCounts.load(released.model).count(["<eos>"]) > 300


def test_the_gate_converts_with_a_released_model(format_1, sample_model):
    output, new = format_1 / "output", str(find_version(sample_model))
    job = Job(BuildSettings((), str(output)), "new", new, "", "", "", find_version(output).name)
    verdict = judge_again(job)
    assert not verdict.damage and not verdict.objections
    assert {"word errors", "unknown bigrams"} <= {each.kind for each in verdict.findings}
