import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.driver import run_build
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.storage import files, outages
from kanaforge_schemas.errors import KanaforgeError


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    short = replace(outages.ON_ONE_MACHINE, retry_seconds=0.3)
    monkeypatch.setattr(outages, "ON_ONE_MACHINE", short)
    monkeypatch.setattr(outages, "_patience", short)
    monkeypatch.setattr(outages, "_outage_ends", 0.0)


def test_a_passing_error_is_retried(bucket, monkeypatch):
    outages.set_patience(outages.ON_A_CLUSTER)
    path = files.join(bucket.folder, "file")
    faults = [bucket.fail("^PUT", 503, times=2), bucket.fail("^GET", 429, times=1)]
    files.write_bytes(path, b"content")
    assert files.read_bytes(path) == b"content"
    assert [fault["left"] for fault in faults] == [0, 0]


def test_once_a_request_has_given_up_the_next_ones_are_tried_once(bucket):
    path = files.join(bucket.folder, "file")
    files.write_bytes(path, b"content")
    outage = bucket.fail("/file", 503)
    with pytest.raises(OSError, match=r"unavailable.*503"):
        files.exists(path)
    left = outage["left"]
    with pytest.raises(Exception, match="unavailable"), files.open_file(path) as file:
        file.seek(0, 2)  # Beam gives this request no retry policy, so it has the client's own
    assert outage["left"] == left - 1
    outage["left"] = 0
    assert files.read_bytes(path) == b"content"


def test_a_server_that_never_answers_is_an_outage(bucket, monkeypatch):
    outages.set_patience(replace(outages.ON_ONE_MACHINE, silence_seconds=0.1))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(OSError, match=r"unavailable.*timed out"):
            files.exists(files.join(bucket.folder, "file"))


def test_an_outage_in_mid_build_fails_it_with_one_line(bucket, tmp_path):
    (tmp_path / "a.txt").write_text("a b c\n")
    output = "gs://bkt/model"
    settings = BuildSettings(
        (Source("a", "text", str(tmp_path / "a.txt")),), output, tokenizer="whitespace"
    )
    bucket.go_down_at("^PUT .*vocabulary")
    with pytest.raises(KanaforgeError, match=r"^gs://.*vocabulary.*unavailable.*503.*\Z"):
        run_build(settings, beam_options(["--direct_running_mode=in_memory"]))
    bucket.faults.clear()
    assert not files.exists(files.join(output, "current.json"))


def test_a_clusters_worker_waits_out_minutes_of_errors(bucket):
    """A worker is a fresh process. Its clock jumps where it would sleep."""
    worker = """
import sys, time
from kanaforge_pipeline.storage import files
slept, clock = [], time.monotonic
time.sleep, time.monotonic = slept.append, lambda: clock() + sum(slept)
files.write_bytes(sys.argv[1], b"content")
print(sum(slept))
"""
    path = files.join(bucket.folder, "file")
    blip = bucket.fail("^PUT", 503, times=30)
    done = subprocess.run([sys.executable, "-c", worker, path], capture_output=True, check=True)
    assert blip["left"] == 0 and float(done.stdout) > 60
    assert files.read_bytes(path) == b"content"
