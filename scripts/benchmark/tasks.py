"""What a build's `reports/tasks` says about running it on many workers."""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

from benchmark.bench import Build
from benchmark.tables import Figure, Table
from kanaforge_schemas.corpus_tables import TASKS


class Work(NamedTuple):
    total: float
    critical_path: float
    """With a worker for every task. A step is taken to wait for all tasks of those before it."""
    peak_mb: float


def work_of(build: Build) -> Work:
    """What lies before the first task and after the last counts as serial."""
    tasks = build.model.read(TASKS).to_pylist()
    span = max(t["started"] + t["seconds"] for t in tasks) - min(t["started"] for t in tasks)
    outside = build.usage.seconds - span
    total = sum(task["seconds"] for task in tasks)
    peak = max(task["peak_bytes"] for task in tasks) / 1e6
    return Work(total + outside, critical_path(tasks) + outside, peak)


def critical_path(tasks: list[dict[str, Any]]) -> float:
    steps = _by_step(tasks)

    @cache
    def end_of(step: str) -> float:
        own = steps.get(step)
        if not own:  # it had nothing to do
            return 0.0
        start = max(map(end_of, own[0]["after"]), default=0.0)
        return start + float(max(task["seconds"] for task in own))

    return max(map(end_of, steps))


def step_table(title: str, build: Build) -> Table:
    table = Table(title, ("step", "tasks", "together", "the longest", "the most memory"))
    for step, own in _by_step(build.model.read(TASKS).to_pylist()).items():
        seconds = [task["seconds"] for task in own]
        if sum(seconds) >= 0.5:
            memory = Figure(max(task["peak_bytes"] for task in own) / 1e6, "MB")
            times = Figure(sum(seconds), "s"), Figure(max(seconds), "s")
            table.rows.append((step, Figure(len(own)), *times, memory))
    return table


def _by_step(tasks: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    steps = defaultdict(list)
    for task in tasks:
        steps[task["step"]].append(task)
    return steps
