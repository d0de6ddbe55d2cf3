"""A runner may stop the publishing step anywhere and repeat it, or run it twice at once."""

import itertools
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from kanaforge_pipeline.release.publishing import publish as publishing
from kanaforge_pipeline.release.publishing.output import Output
from kanaforge_pipeline.storage import files, locks
from kanaforge_schemas.errors import KanaforgeError
from operating.shelves import PASSED, REJECTED, V1, V2, V3, build, finished_job

CALLS = (
    "write_json",
    "move_folder",
    "delete",
    "delete_folder",
    "exists",
    "list_files",
    "read_bytes",
)


class Killed(BaseException):
    pass


def attempt(job, verdict):
    try:
        return publishing.publish(job, verdict, [], {}).status
    except KanaforgeError as error:
        return str(error).partition(":")[0]


def state(output):
    """All that an operator sees afterwards."""
    latest = json.loads(files.read_bytes(output.path("runs/latest.json")))
    link = os.readlink(output.path("current")) if files.is_local(output.folder) else None
    paths = sorted(path for path in files.list_files(output.folder) if path != "current")
    return paths, output.history(), link, (latest["run"], latest["status"], latest["current"])


def disturbed(monkeypatch, output, verdict, calls, number, disturb):
    """Publish V2 over V1, with `disturb` before that many calls. None if there are fewer."""
    build(output, V1)
    job, counter, results = finished_job(output, V2, keep=1), itertools.count(), []

    def watched(function):
        def call(*arguments, **options):
            if next(counter) == number:
                results.append(disturb(job, verdict))
            return function(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(locks, "locked", lambda *_: nullcontext())
        patch.setattr(Output, "link", watched(Output.link))
        for name in calls:
            patch.setattr(files, name, watched(getattr(files, name)))
        try:
            results.append(attempt(job, verdict))
        except Killed:
            results.append(attempt(job, verdict))
    return (set(results), state(output)) if next(counter) > number else None


def kill(job, verdict):
    raise Killed


def fail(job, verdict):
    raise OSError("the bucket is unavailable")


@pytest.mark.parametrize("disturb", [kill, attempt], ids=["killed", "overtaken"])
@pytest.mark.parametrize(
    ("verdict", "outcome"), [(PASSED, "published"), (REJECTED, "the gate rejected the new model")]
)
def test_on_a_disk_it_ends_as_if_run_once(monkeypatch, tmp_path, disturb, verdict, outcome):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    once = disturbed(monkeypatch, Output(f"{tmp_path}/once"), verdict, CALLS, -1, None)
    for number in itertools.count():
        output = Output(f"{tmp_path}/{number}")
        if (found := disturbed(monkeypatch, output, verdict, CALLS, number, disturb)) is None:
            break
        assert found == once, f"at call {number}"
    assert number > 20 and once[0] == {outcome}


def test_in_a_bucket_a_half_copied_model_is_completed(bucket):
    output = Output(bucket.folder)
    job = finished_job(output, V1)
    fault = bucket.fail(r"(copy|rewrite)To/.*counts/part", 403)
    with pytest.raises(OSError, match="storage error"):
        attempt(job, PASSED)
    fault["left"] = 0
    assert attempt(job, PASSED) == "published"
    assert output.roll_back(V1) == V1  # which verifies every file


@pytest.mark.parametrize("disturb", [kill, attempt], ids=["killed", "overtaken"])
def test_in_a_bucket_it_goes_on_from_a_half_deleted_original(monkeypatch, bucket, disturb):
    results, (paths, history, *_) = disturbed(
        monkeypatch, Output(bucket.folder), PASSED, ["delete"], 2, disturb
    )
    assert (results, history.version) == ({"published"}, V2)
    assert [path for path in paths if not path.startswith(("runs/", "current"))] == [
        f"versions/{V2}/{name}" for name in ("counts/part", "manifest.json", "publication.json")
    ]


def test_two_attempts_at_once(place):
    output, start = Output(f"{place}/model"), threading.Barrier(2)
    build(output, V1)
    job = finished_job(output, V2)

    def run(_):
        start.wait()
        return attempt(job, PASSED)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(run, range(2))) == ["published"] * 2
    assert (output.current(), output.ids("building"), output.roll_back()) == (V2, [], V1)


def test_a_failure_to_write_current_json_keeps_the_model_for_the_retry(tmp_path, monkeypatch):
    output = Output(str(tmp_path))
    build(output, V1)
    job = finished_job(output, V2)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="unavailable"):
        patch.setattr(Output, "make_current", fail)
        attempt(job, PASSED)
    assert (attempt(job, PASSED), output.current()) == ("published", V2)


@pytest.mark.parametrize(
    ("meanwhile", "current"), [(Output.roll_back, V1), (lambda output: build(output, V3), V3)]
)
def test_a_late_retry_undoes_nothing(tmp_path, monkeypatch, meanwhile, current):
    output = Output(str(tmp_path))
    build(output, V1)
    job = finished_job(output, V2)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Output, "link", kill)
        attempt(job, PASSED)
    meanwhile(output)
    assert (attempt(job, PASSED), output.current()) == ("published", current)


def test_a_model_is_judged_again_if_another_has_become_current(tmp_path, monkeypatch):
    output = Output(str(tmp_path))
    job = finished_job(output, V2)
    build(output, V1)
    monkeypatch.setattr(publishing, "judge_again", lambda job: {V1: REJECTED}[job.replaces])
    assert (attempt(job, PASSED), output.current()) == ("the gate rejected the new model", V1)
