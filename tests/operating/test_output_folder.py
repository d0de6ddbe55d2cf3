import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from kanaforge_pipeline.release.publication import Publication
from kanaforge_pipeline.release.publishing import cache_use, workspace
from kanaforge_pipeline.release.publishing.output import Output
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError, KanaforgeError, ModelError
from operating.shelves import REJECTED, V1, V2, V3, V4, build, finished_job


@pytest.fixture
def output(place):
    return Output(files.join(place, "model"))


def reject(output, version):
    with pytest.raises(KanaforgeError, match="rejected"):
        build(output, version, verdict=REJECTED)


def test_only_the_last_versions_are_kept(output):
    build(output, V1, V2, V3, V4, keep=2)
    assert files.list_names(output.path("versions")) == [V3, V4]
    assert output.current() == V4


def test_rollback_goes_to_what_was_replaced_and_that_is_kept(output):
    build(output, V1, V2, V3)
    assert [output.roll_back(), output.roll_back()] == [V2, V1]
    with pytest.raises(InputError, match="no version from before"):
        output.roll_back()
    build(output, V4, keep=2)
    assert output.ids("versions") == [V1, V4]
    assert output.roll_back() == V1 == output.current()
    assert output.roll_back(V4) == V4


def test_rollback_refuses_a_damaged_or_unknown_version(output):
    build(output, V1, V2)
    files.write_bytes(output.path("versions", V1, "counts/part"), b"")
    with pytest.raises(ModelError, match="counts/part is missing or damaged"):
        output.roll_back()
    with pytest.raises(InputError, match=f"no version ../x; it has {V1}, {V2}"):
        output.roll_back("../x")
    assert output.current() == V2


def test_accept_publishes_the_newest_rejected_model(output):
    build(output, V1)
    reject(output, V2)
    reject(output, V3)
    assert output.accept() == V3
    states = [each["state"] for each in output.describe_versions()]
    assert states == ["kept", "rejected", "current"]
    assert output.roll_back() == V1


@pytest.mark.parametrize("name", ["counts/part", "manifest.json"])
def test_rollback_and_accept_read_every_byte_first(output, name):
    build(output, V1, V2)
    reject(output, V3)
    for shelf, version, act in (
        ("versions", V1, output.roll_back),
        ("rejected", V3, output.accept),
    ):
        path = output.path(shelf, version, name)
        files.write_bytes(path, files.read_bytes(path).replace(b"4", b"3"))
        with pytest.raises(ModelError, match=f"cannot make {version} current: .*{name} is damaged"):
            act()
    assert output.current() == V2


@pytest.mark.parametrize("format_1", [False, True])
def test_an_old_rejected_model_needs_its_id_and_rollback_undoes_that(tmp_path, format_1):
    output = Output(str(tmp_path))
    build(output, V1)
    reject(output, V2)
    build(output, V3)
    with pytest.raises(InputError, match=f"{V2} is older than the current {V3}"):
        output.accept()
    assert output.accept(V2) == output.accept(V2) == V2
    if format_1:
        (tmp_path / "current.json").write_text(json.dumps({"version": V2}))
    assert output.roll_back() == V3
    assert output.history().rolled_back == [f"inputs of {V2}"]
    assert output.roll_back() == V1


def test_undoing_a_rollback_can_be_rolled_back(tmp_path):
    output = Output(str(tmp_path))
    build(output, V1, V2, V3)
    output.roll_back(V1)
    assert output.history().rolled_back == [f"inputs of {V2}", f"inputs of {V3}"]
    output.roll_back(V3)
    assert output.history().rolled_back == [f"inputs of {V2}"]
    assert output.roll_back() == V1


def test_other_peoples_files_outlive_the_versions_around_them(output):
    build(output, V1)
    theirs = ["notes", "versions/best/manifest.json", f"versions/{V1}/counts/notes"]
    theirs.append(f"versions/{V2}/manifest.json")
    for path in theirs:
        files.write_bytes(output.path(path), b"mine")
    build(output, V3, V4, keep=1)
    left = {
        path for path in files.list_files(output.folder) if V4 not in path and "runs/" not in path
    }
    assert left == {*theirs, "current.json"}


def test_a_version_that_another_run_is_about_to_publish_is_not_removed(output):
    files.write_bytes(output.path("building", "other", "x"), b"")
    waiting = finished_job(output, V1)
    Publication(V1, "", None, {}, [], files.list_files(waiting.folder)).write(waiting.folder)
    output.shelve(waiting.folder, "versions", V1)
    files.write_bytes(output.path("building", V1, "scratch"), b"")
    build(output, V2, keep=1)
    assert output.roll_back(V1) == V1


def test_the_link_follows_unless_it_is_someone_elses(tmp_path):
    output = Output(str(tmp_path))
    build(output, V1, V2)
    output.roll_back()
    assert os.readlink(tmp_path / "current") == f"versions/{V1}"
    (tmp_path / "current").unlink()
    (tmp_path / "current").write_text("mine")
    build(output, V3)
    assert (tmp_path / "current").read_text() == "mine"


def job_of(output, version=None, cache=None):
    return workspace.new_job(BuildSettings((), output.folder, cache), version or new_version())


def test_a_new_run_clears_a_dead_runs_remains_and_not_a_live_ones(output):
    long_ago = f"{datetime.now(UTC) - timedelta(days=4):%Y%m%d}-030000-000-abcdef"
    for path in (f"building/{long_ago}/x", f"versions/{long_ago}/half", "building/mine/x"):
        files.write_bytes(output.path(path), b"")
    live = job_of(output)
    with workspace.claimed(live):
        files.write_bytes(files.join(live.scratch, "x"), b"")
        with workspace.claimed(job_of(output)):
            left = [path for path in files.list_files(output.folder) if "runs/" not in path]
    assert sorted(left) == [f"building/{live.version}/scratch/x", "building/mine/x"]


def test_pruning_keeps_what_any_output_uses_and_what_is_not_an_entry(place):
    cache = files.join(place, "cache")
    a, b, c = (f"sentences/{letter * 32}.parquet" for letter in "abc")
    theirs = ["notes.txt", "sentences/notes.json", f"other/{'d' * 32}.parquet"]
    for path in (a, b, c, *theirs):
        files.write_bytes(files.join(cache, path), b"x")
    for name, used in (("one", c), ("one", a), ("two", b)):
        job = job_of(Output(files.join(place, name)), cache=cache)
        with workspace.claimed(job), cache_use.claimed(job):
            with pytest.raises(InputError, match=f"the build {job.version} is using it"):
                cache_use.prune(cache)
            cache_use.finish(job, [files.join(cache, used)])
    assert "removed 1 files" in cache_use.prune(cache)
    assert {path for path in files.list_files(cache) if "used/" not in path} == {a, b, *theirs}
