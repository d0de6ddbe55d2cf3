"""Each failure ends in a retry or in one line, with the model whole and no process left."""

import os
import resource
import signal

import pytest

from operating.commands import checksums, rows

COUNTING = r"/model/counts/\dgram/"


def test_a_killed_worker_is_replaced(site, first_build):
    run = site.build(fault="die", at=r"/model/counts/4gram/", once=True).succeeds()
    assert site.struck_process() != run.process.pid
    assert "WARNING a worker process was killed" in run.log
    assert site.current() != site.first_version
    assert rows(site.model) == rows(first_build.model)


def test_a_task_that_kills_every_worker_ends_the_build(site):
    run = site.build(fault="die", at="/cache/sentences/").ends_with(1)
    assert "error: a worker process was killed 3 times" in run.log.splitlines()[-1]
    site.assert_first_model_stands()


def test_a_killed_driver_leaves_no_worker_and_the_next_build_resumes(site, first_build):
    run = site.build("--cache=cache", fault="wait", at=COUNTING)
    site.struck_process()
    assert len(run.processes()) >= 3 and run.listening() == set()
    run.process.kill()
    run.ends_with(-signal.SIGKILL)
    site.assert_first_model_stands()
    killed = site.summary()["run"]
    cached = {path: path.stat().st_ino for path in site.folder.glob("cache/*/*.parquet")}

    site.call_build("--cache=cache").succeeds()
    assert {path.parent.name for path in cached} == {"sentences", "tokens"}
    assert {path: path.stat().st_ino for path in cached} == cached
    assert rows(site.model) == rows(first_build.model)
    assert site.summary(killed)["status"] == "interrupted"
    assert os.listdir(site.model / "building") == []


def test_a_driver_killed_as_it_publishes_leaves_the_old_model_current(site):
    run = site.build(fault="wait", at=r"/current\.json$")
    site.struck_process()
    run.process.kill()
    run.ends_with(-signal.SIGKILL)
    assert site.current() == site.first_version
    assert "published" in site.call_build().succeeds().output
    assert site.current() != site.first_version
    assert sorted(os.listdir(site.model)) == [
        "building",
        "current",
        "current.json",
        "runs",
        "versions",
    ]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "scheduler"])
def test_an_interrupted_build_stops_and_tidies_up(site, stop):
    run = site.build(fault="wait", at=COUNTING)
    site.struck_process()
    os.killpg(run.process.pid, stop)
    run.fails_with("interrupted", status=130)
    site.assert_first_model_stands()
    assert site.summary()["status"] == "interrupted"
    assert os.listdir(site.model / "building") == []


@pytest.mark.parametrize("at", [COUNTING, r"/current\.json\."], ids=["counting", "publishing"])
def test_a_full_disk_is_named(site, at):
    site.build(fault="ENOSPC", at=at).fails_with("No space left on device", str(site.model))
    site.assert_first_model_stands()
    assert site.summary()["status"] == "failed"
    assert os.listdir(site.model / "building") == []


def test_a_write_that_the_system_cuts_short_is_noticed(site):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    site.build(preexec_fn=limit_file_size).fails_with("File too large", str(site.model))
    site.assert_first_model_stands()


def test_an_unwritable_output_is_refused_before_any_work(site):
    before = checksums(site.model)
    run = site.build(fault="EACCES", at="/model/").fails_with(
        "cannot write to", "Permission denied"
    )
    assert " INFO " not in run.log
    assert checksums(site.model) == before


def test_corrupt_cache_entries_are_made_again(site, first_build):
    site.call_build("--cache=cache").succeeds()
    entries = sorted(site.folder.glob("cache/*/*"))
    for number, path in enumerate(entries):
        content = bytearray(path.read_bytes())
        content[len(content) // 3] ^= 0x55
        path.write_bytes(content if number % 2 else content[: len(content) // 2])
    assert len(entries) > 4
    site.call_build("--cache=cache", "--force").succeeds()
    assert rows(site.model) == rows(first_build.model)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--holdot=0"], 2, "unknown argument --holdot; did you mean --holdout?"),
        (["--direct_num_wokers", "1"], 2, "did you mean --direct_num_workers?"),
        (["--order=5"], 2, "--order: must be 1, 2, 3 or 4"),
        (["--config=typo.yml"], 1, "typo.yml, line 1: unknown key 'cahce'"),
        (["--text=absent/*.txt"], 1, "absent/*.txt: matches no file"),
        (["--dev=a.txt"], 1, "a.txt, line 1:"),
        (["--text=."], 1, "lies in the source"),
        (["--cache=a.txt"], 1, "a.txt is a file"),
        (["--runner=Dartaflow"], 1, "cannot use the runner Dartaflow"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_mistake_is_an_error_before_any_work(empty_site, words, status, message):
    (empty_site.folder / "typo.yml").write_text("cahce: cache")
    empty_site.call_build(*words).fails_with(message, status=status)
    assert not empty_site.model.exists()


def test_someone_elses_current_json_is_not_overwritten(empty_site):
    empty_site.model.mkdir()
    (empty_site.model / "current.json").write_text('{"amperes": 3}')
    empty_site.call_build().fails_with("current.json", "not overwritten")
    assert os.listdir(empty_site.model) == ["current.json"]
