"""What each task of a build took, and what that says about running it on many workers."""

import re
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from kanaforge_schemas.corpus_tables import TASKS


@dataclass(frozen=True, order=True)
class Step:
    """The tasks of a stage that run one function."""

    stage: str
    function: str
    after: tuple[str, ...]
    """The names of the steps whose results it takes."""

    @property
    def name(self) -> str:
        return f"{self.stage}/{self.function}"


@dataclass(frozen=True, order=True)
class TaskRecord:
    started: float
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    step: Step


def timed[T](step: Step, function: Callable[..., T], *arguments: Any) -> tuple[TaskRecord, T]:
    pa.default_memory_pool().release_unused()
    _reset_peak_memory()
    started, clock, cpu = time.time(), time.perf_counter(), time.process_time()
    result = function(*arguments)
    seconds, cpu_seconds = time.perf_counter() - clock, time.process_time() - cpu
    return TaskRecord(started, seconds, cpu_seconds, _peak_memory(), step), result


def stage_seconds(records: Iterable[TaskRecord]) -> dict[str, float]:
    """The time of each stage's tasks together, in the order in which the stages began."""
    seconds: Counter[str] = Counter()
    for record in sorted(records):
        seconds[record.step.stage] += record.seconds  # type: ignore[assignment]
    return {stage: round(total, 3) for stage, total in seconds.items()}


def task_table(records: Iterable[TaskRecord]) -> pa.Table:
    rows = [
        {**vars(record), "step": record.step.name, "after": record.step.after}
        for record in sorted(records)
    ]
    return pa.Table.from_pylist(rows, TASKS.schema())


def _reset_peak_memory() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def _peak_memory() -> int:
    """Since the reset, on Linux. Elsewhere, since the process began."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(found[1]) << 10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak << 10
