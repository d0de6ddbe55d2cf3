import fcntl
import os
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

# Google's libraries would otherwise probe for a metadata server.
os.environ.setdefault("NO_GCE_CHECK", "true")
# A shell starts a background job with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

PIPELINE_PYTHON = os.environ.get("PIPELINE_PYTHON", sys.executable)
"""Builds the models, so that the runtime can be tested on a Python that Beam does not run on."""


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A temporary folder that pytest-xdist's workers share."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def _private_user_cache(run_folder):
    os.environ["XDG_CACHE_HOME"] = str(run_folder / "user-cache")


@pytest.fixture(scope="session")
def build(tmp_path_factory, run_folder):
    """Runs `kanaforge-pipeline build` with these arguments, and gives the output folder."""

    def run(*arguments, output=None):
        output = output or tmp_path_factory.mktemp("model")
        command = [PIPELINE_PYTHON, "-m", "kanaforge_pipeline", "build", "--output", output]
        command += ["--cache", run_folder / "cache", *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return output

    return run


@pytest.fixture(scope="session")
def build_once(build, run_folder):
    """Like `build`, but all workers share one model of each name. Do not change it."""

    def run(name, *arguments):
        output = run_folder / name
        with open(run_folder / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (output / "current.json").exists():
                build(*arguments, output=output)
        return output

    return run


@pytest.fixture(scope="session")
def sample_model(build_once):
    """The demo's model, built from `sample/` with Sudachi."""
    return build_once("sample-model", "--config", Path(__file__).parents[1] / "sample/build.yml")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and test sets beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no ../shared")
    return folder


@pytest.fixture
def format_1(tmp_path):
    """A folder of its own with `output` and `export`, as release 0.1.0 stored them."""
    with tarfile.open(Path(__file__).with_name("fixtures") / "format-1/stored.tar.xz") as archive:
        archive.extractall(tmp_path / "format-1")
    return tmp_path / "format-1"
