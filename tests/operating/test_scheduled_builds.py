"""A schedule's life: nothing new, something new, something worse, two at once, and going back."""

import json
import os
import pty
import re
import termios
from contextlib import suppress

from kanaforge import Converter, NgramCounts
from kanaforge_schemas import layout
from operating.commands import SMALL_BUILD, rows, sentences


def test_a_run_logs_its_stages_and_leaves_a_summary(first_build):
    summary = first_build.summary()
    assert (summary["status"], summary["current"]) == ("published", first_build.current())
    assert summary == first_build.summary(summary["run"])
    assert summary["rows"]["counts/1gram"] == 41
    logged = re.findall(r"(?m)^\d{4}-\S+ INFO (.+): \d+ tasks? done in", first_build.log)
    assert sorted(logged) == sorted(summary["stage_seconds"])
    assert first_build.log.count("\n") == len(logged) and "\r" not in first_build.log


def test_a_terminal_gets_a_bar_and_one_worker_gives_the_same_rows(empty_site, first_build):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    run = empty_site.build("--direct_num_workers=1", stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    run.succeeds()
    assert re.search(r"\rread: +0%\|", shown.decode()) and "INFO" not in shown.decode()
    assert rows(empty_site.model) == rows(first_build.model)


def test_change_rollback_and_damage_decide_whether_there_is_work(site):
    def status(*words):
        printed = (
            site.call_build("--json", "--cache=cache", "--prune-cache", *words).succeeds().output
        )
        return json.loads(printed)["status"]

    assert status() == "published"
    second, entries = site.current(), set(site.folder.glob("cache/sentences/*"))
    os.utime(site.folder / "a.txt")
    assert (status("--keep-versions=5"), site.current()) == ("unchanged", second)

    (site.folder / "b.txt").write_text(sentences(3, 100))
    assert status() == "published"
    now = set(site.folder.glob("cache/sentences/*"))
    assert entries & now and len(now) == len(entries) and now != entries

    assert second in site.call("rollback", "--output=model").succeeds().output
    assert (status(), site.current()) == ("unchanged", second)

    damaged = next(site.model.glob("current/counts/2gram/*"))
    damaged.write_bytes(damaged.read_bytes()[::-1])
    assert status() == "published"


def test_a_loaded_model_outlives_its_files(site):
    converter, counts = Converter.load(site.model), NgramCounts.load(site.model)
    expected = NgramCounts.load(site.model).probability("w1", ["w2"], order=2, alpha=0.1)
    site.call_build("--keep-versions=1").succeeds()
    assert os.listdir(site.model / "versions") == [site.current()] != [site.first_version]
    assert converter.convert("w1") == "w1"
    assert counts.probability("w1", ["w2"], order=2, alpha=0.1) == expected


def test_a_shrunken_source_is_rejected_kept_and_can_be_accepted(site):
    (site.folder / "b.txt").write_text(sentences(2, 20))
    reason = "the source b shrank from 100 to 20 sentences"
    site.call_build().fails_with(reason, "kanaforge-pipeline accept", "--no-gate", status=3)
    site.assert_first_model_stands()
    rejected = site.summary()
    assert rejected["status"] == "rejected" and reason in rejected["message"]
    assert NgramCounts.load(site.model / "rejected" / rejected["run"])

    site.call_build().fails_with("nothing has changed", reason, status=3)
    listed = json.loads(site.call("versions", "--output=model", "--json").succeeds().output)
    assert [each["state"] for each in listed] == ["current", "rejected"]
    assert reason in listed[1]["objections"][0]

    site.call("accept", "--output=model").succeeds()
    assert layout.find_version(site.model).name == rejected["run"]


def test_a_rise_in_unknown_bigrams_is_rejected(empty_site):
    (empty_site.folder / "a.txt").write_text(sentences(1, 2000))
    empty_site.call_build("--holdout=0.3").succeeds()
    (empty_site.folder / "a.txt").write_text(sentences(1, 2000, vocabulary=500))
    empty_site.call_build("--holdout=0.3").fails_with("the unknown-bigram rate rose", status=3)


def test_with_the_gate_off_an_objection_is_a_warning(site):
    run = site.call("build", *SMALL_BUILD[1:], "--no-gate").succeeds()
    assert "WARNING published with the gate off, although the source a is no longer" in run.log
    assert site.current() != site.first_version


def test_a_model_that_converts_worse_is_rejected(empty_site):
    def build(surface):
        (empty_site.folder / "taught.txt").write_text(f"{surface}/きしゃ だ/だ\n")
        inputs = ["--annotated=taught.txt", "--must=must.tsv", "--dev=must.tsv"]
        return empty_site.call("build", *inputs, "--output=model", "--cache=cache")

    (empty_site.folder / "must.tsv").write_text("きしゃだ\t汽車だ\n")
    build("汽車").succeeds()
    reasons = build("記者").ends_with(3).log.splitlines()[-1]
    assert "きしゃだ gives 記者だ for 汽車だ" in reasons and "from 100.0% to 0.0%" in reasons
    assert Converter.load(empty_site.model).convert("きしゃだ") == "汽車だ"


def test_of_two_overlapping_builds_the_later_one_stays_current(site):
    shared = ["--cache=cache", "--keep-versions=2"]
    earlier = site.build(*shared, fault="wait", at="/model/counts/4gram/", once=True)
    site.struck_process()
    assert "is using it" in site.call_build(*shared, "--order=3", "--prune-cache").succeeds().log
    later = site.current()
    site.mark.write_text("")
    assert "a later build has published" in earlier.succeeds().output
    assert site.current() == later == site.summary()["run"]
    assert site.summary(site.runs()[-2])["status"] == "superseded"
    assert NgramCounts.load(site.model)
