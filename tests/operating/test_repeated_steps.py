"""A runner may interrupt any task, run it again, and run two attempts at once."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import pytest

from in_process import evaluate
from kanaforge.index.derive import derive_index
from kanaforge.index.file import serialize_index
from kanaforge.model.tables import ModelTables
from kanaforge.tables.verification import check_files
from kanaforge_pipeline.build import build_model
from kanaforge_pipeline.ngrams.counting import partitions
from kanaforge_pipeline.release import index
from kanaforge_pipeline.release.publishing import workspace
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.tokens import batches
from kanaforge_pipeline.transforms import stage
from operating.commands import checksums, rows, sentences


class Interrupted(BaseException):
    pass


class UnreliableWorkers:
    """Each task is stopped in its first and in its second write, and then runs twice at once."""

    def __init__(self, monkeypatch, folder):
        self._monkeypatch, self._folder = monkeypatch, folder
        self.steps = set()
        monkeypatch.setattr(stage, "_one_task_at_a_time", nullcontext())

    async def run(self, function, arguments):
        step = function.__self__.step
        self.steps.add(step.name)
        for write in (0, 1):
            with self._stopping_in(write), suppress(Interrupted):
                function(arguments)
        with ThreadPoolExecutor(2) as threads:
            first, _ = threads.map(function, [arguments] * 2)
        if step.stage != "report":  # which is slow to draw
            written = checksums(self._folder)
            function(arguments)
            assert checksums(self._folder) == written, step.name
        return first

    @contextmanager
    def _stopping_in(self, write):
        writes, create = itertools.count(), files.create

        @contextmanager
        def stopping(path):
            with create(path) as file:
                yield file
                if next(writes) == write:
                    raise Interrupted

        with self._monkeypatch.context() as patch:
            patch.setattr(files, "create", stopping)
            yield


@pytest.fixture
def build(tmp_path, monkeypatch):
    """With several batches, partitions and branches, held-out text and a test set."""
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 100)
    monkeypatch.setattr(partitions, "MIN_PARTITION_TOKENS", 2500)
    monkeypatch.setattr(index, "TASK_NGRAMS", 4000)
    for seed, name in enumerate("ab"):
        (tmp_path / name).write_text(sentences(seed, 600))
    (tmp_path / "dev.tsv").write_text("".join(f"よみ\tw{n} w1\n" for n in range(10)))

    def run(output, workers=None):
        settings = BuildSettings(
            tuple(Source(name, "text", str(tmp_path / name)) for name in "ab"),
            str(output),
            tokenizer="whitespace",
            holdout=0.3,
            dev=(str(tmp_path / "dev.tsv"),),
        )
        job = workspace.new_job(settings, new_version())
        with workspace.claimed(job):
            (summary,) = evaluate(lambda pipeline: build_model(pipeline, job), workers)
        assert summary.status == "published"
        return ModelTables.open(output)

    return run


def test_interrupted_and_repeated_tasks_give_the_same_model(build, tmp_path, monkeypatch):
    once = build(tmp_path / "once")
    workers = UnreliableWorkers(monkeypatch, tmp_path / "repeated")
    repeated = build(tmp_path / "repeated", workers)
    assert {"tune/decode_cases", "report/measure_share"} <= workers.steps
    assert not any(check_files(repeated))
    assert rows(repeated.folder) == rows(once.folder)
    assert list(Path(tmp_path, "repeated/building").iterdir()) == []

    packed_in_one = serialize_index(derive_index(once.parts, 4))
    assert (repeated.folder / "index.bin").read_bytes() == packed_in_one
