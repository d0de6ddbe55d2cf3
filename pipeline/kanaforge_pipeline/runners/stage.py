"""The shape of every stage: plan tasks, run them on all workers, gather what they wrote.

Bulk data travels as files, and elements only describe them. The stages form one chain without
side inputs or tagged outputs, which is what all three runners execute faithfully. A runner may
run any step twice, so a step writes the same files each time.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import apache_beam as beam

from kanaforge_pipeline.runners.failures import carried_to_driver
from kanaforge_pipeline.state import BuildState

Task = Callable[[], Any]
Plan = Callable[[BuildState], Sequence[Task]]
Collect = Callable[[BuildState, list[Any]], BuildState]

STATE = -1
"""The key under which the state passes by the tasks, which are numbered from 0."""

_log = logging.getLogger(__name__)
_log.setLevel(logging.INFO)
# Some runners give a process several threads. Tasks are sized for one a process, in memory too.
_one_task_at_a_time = threading.Lock()


class Start(beam.PTransform):  # type: ignore[misc]
    """The first state."""

    def __init__(self, state: BuildState) -> None:
        super().__init__("start")
        self._state = state

    def expand(self, begin: Any) -> beam.PCollection:
        # Dask keeps the number of partitions that a chain starts with, at most one an element.
        partitions = begin.pipeline.options.get_all_options().get("npartitions") or 1
        return (
            begin
            | beam.Create([self._state, *[None] * (partitions - 1)], reshuffle=False)
            | beam.Filter(_is_state).with_output_types(Any)
        )


class Stage(beam.PTransform):  # type: ignore[misc]
    """From one `BuildState` to the next.

    Tasks start in planned order, so plan the largest first. `collect` gets their results in
    that order too.
    """

    def __init__(self, label: str, plan: Plan, collect: Collect) -> None:
        super().__init__(label)
        self._plan = plan
        self._collect = collect

    def expand(self, state: beam.PCollection) -> beam.PCollection:
        keyed = tuple[int, Any]
        return (
            state
            | "Plan" >> beam.ParDo(_PlanTasks(self._plan)).with_output_types(keyed)
            | "Spread" >> beam.GroupByKey()
            | "Work" >> beam.ParDo(RunTask(self.label)).with_output_types(keyed)
            | "Gather" >> beam.GroupByKey()
            | "Collect" >> beam.ParDo(_CollectResults(self.label, self._collect))
        )


class _PlanTasks(beam.DoFn):  # type: ignore[misc]
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def process(self, state: Any) -> Iterator[tuple[int, Any]]:
        started = time.time()
        with carried_to_driver():
            tasks = list(self._plan(state))
        yield STATE, (state, started)
        yield from enumerate(tasks)


class RunTask(beam.DoFn):  # type: ignore[misc]
    def __init__(self, stage: str) -> None:
        self.stage = stage

    def process(self, element: tuple[int, Iterable[Any]]) -> Iterator[tuple[int, Any]]:
        number, (task, *_) = element
        yield 0, (number, task if number == STATE else run_task(task))


class _CollectResults(beam.DoFn):  # type: ignore[misc]
    def __init__(self, stage: str, collect: Collect) -> None:
        self._stage = stage
        self._collect = collect

    def process(self, element: tuple[int, Iterable[Any]]) -> Iterator[Any]:
        results = dict(element[1])
        state, started = results.pop(STATE)
        with carried_to_driver():
            state = self._collect(state, [results[number] for number in range(len(results))])
        took = time.time() - started
        beam.metrics.Metrics.counter("kanaforge", f"{self._stage} tasks").inc(len(results))
        tasks = "1 task" if len(results) == 1 else f"{len(results)} tasks"
        _log.info("%s: %s done in %.1f s", self._stage, tasks, took)
        seconds = {**state.manifest.get("seconds", {}), self._stage: round(took, 3)}
        yield replace(state, manifest={**state.manifest, "seconds": seconds})


def run_task(task: Task) -> Any:
    with _one_task_at_a_time, carried_to_driver():
        return task()


def _is_state(element: BuildState | None) -> bool:
    return element is not None
