"""Runs `kanaforge-pipeline` as an operator does, in a folder of its own."""

import io
import json
import logging
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import psutil
import pyarrow.parquet as pq
import xxhash

from kanaforge_pipeline.cli import main
from kanaforge_schemas import layout
from kanaforge_schemas.manifest import Manifest

PATIENCE = 90
"""Seconds after which a process counts as hanging, however busy the machine."""
SMALL_BUILD = ["--text=a=a.txt", "--text=b=b.txt", "--tokenizer=whitespace", "--output=model"]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def sentences(seed, count, vocabulary=40):
    chance = random.Random(seed)
    words = [f"w{number}" for number in range(vocabulary)]
    return "".join(" ".join(chance.choices(words, k=6)) + "\n" for _ in range(count))


def checksums(folder):
    return {
        str(path.relative_to(folder)): xxhash.xxh3_64_hexdigest(path.read_bytes())
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def rows(model):
    """Every table of a model. Reports are left out, as some hold the inputs' paths."""
    folder = layout.find_version(model)
    paths = [path for path in Manifest.read(folder).files if path.endswith(".parquet")]
    assert any(path.startswith("counts/4gram/") for path in paths)
    return {path: pq.read_table(folder / path) for path in paths if not path.startswith("reports/")}


class Outcome:
    def succeeds(self):
        return self.ends_with(0)

    def fails_with(self, *words, status=1):
        """Its only line, beside progress, must hold these words."""
        lines = [line for line in self.ends_with(status).log.splitlines() if " INFO " not in line]
        assert len(lines) == 1 and all(word in lines[0] for word in words), self.log
        return self


class Call(Outcome):
    """The command in the test's own process, which saves importing Beam again."""

    def __init__(self, words, folder):
        with (
            chdir(folder),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(io.StringIO()) as log,
            patch.object(logging.root, "handlers", []),
            patch.object(signal, "signal"),
            patch.dict(os.environ),
        ):
            try:
                self.status = main(list(words))
            except SystemExit as stop:
                self.status = stop.code
        self.output, self.log = output.getvalue(), log.getvalue()

    def ends_with(self, status):
        assert self.status == status, self.log
        return self


class Run(Outcome):
    def __init__(self, command, folder, environment, **popen_options):
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            text=True,
            start_new_session=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen_options},
        )

    def processes(self):
        """The command's own, and all that it has started, orphans too."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                ours = os.getsid(process.pid) == self.process.pid
                if ours and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found

    def listening(self):
        sockets = (each for process in self.processes() for each in process.net_connections())
        return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}

    def ends_with(self, status):
        self.output, self.log = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == status, self.log
        assert "Traceback" not in (self.log or ""), self.log
        wait_for(lambda: not self.processes())
        return self


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.model = folder / "model"
        self.mark = folder / "fault-struck"
        self._calls_out = folder / "calls-out"
        self._runs = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for run in self._runs:
            for process in run.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            run.process.wait()
        assert not self._calls_out.exists(), self._calls_out.read_text()

    def write_corpus(self):
        (self.folder / "a.txt").write_text(sentences(1, 300))
        (self.folder / "b.txt").write_text(sentences(2, 100))

    def copy_model_of(self, other):
        shutil.copytree(other.model, self.model, symlinks=True)
        self.first_version = self.current()
        self._first_files = checksums(self.model / "current")

    def python(self, *words, fault=None, at="", once=False, **popen_options):
        """`fault` is `die`, `wait` or an errno's name; it strikes on writing a path like `at`."""
        hooks = str(Path(__file__).with_name("faults"))
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, [hooks, os.environ.get("PYTHONPATH")])),
            "TEST_CALLS_OUT": str(self._calls_out),
            "TEST_FAULT": json.dumps(
                fault and {"action": fault, "path": at, "once": once, "mark": str(self.mark)}
            ),
        }
        command = [sys.executable, *map(str, words)]
        self._runs.append(Run(command, self.folder, environment, **popen_options))
        return self._runs[-1]

    def run(self, *words, **options):
        return self.python("-m", "kanaforge_pipeline", *words, **options)

    def build(self, *words, **options):
        return self.run("build", *SMALL_BUILD, "--direct_num_workers=2", *words, **options)

    def call(self, command, *words):
        """Like `run`, for a test that is not about processes."""
        in_memory = ["--direct_running_mode=in_memory"] * (command == "build")
        return Call([command, *in_memory, *words], self.folder)

    def call_build(self, *words):
        return self.call("build", *SMALL_BUILD, *words)

    def struck_process(self):
        return int(wait_for(lambda: self.mark.exists() and self.mark.read_text()))

    def current(self):
        return json.loads((self.model / "current.json").read_text())["version"]

    def runs(self):
        return sorted(path.stem for path in self.model.glob("runs/2*.json"))

    def summary(self, run="latest"):
        return json.loads((self.model / "runs" / f"{run}.json").read_text())

    def assert_first_model_stands(self):
        assert self.current() == self.first_version
        assert checksums(self.model / "current") == self._first_files
        assert os.listdir(self.model / "versions") == [self.first_version]
