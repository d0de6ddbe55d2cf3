"""The default runner: Beam's `FnApiRunner`, with each stage's tasks in worker processes.

Beam's own `multi_processing` mode deals out elements in advance, so that cores idle behind a
long task. It also listens on every network interface, and hangs when a worker dies. Here Beam
runs the graph in this process, and the `Work` steps reach their workers through pipes.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.pipeline import AppliedPTransform, PTransformOverride
from apache_beam.runners.portability.fn_api_runner.fn_runner import FnApiRunner
from apache_beam.transforms.window import GlobalWindows

from kanaforge_pipeline.runners.failures import carried_to_driver
from kanaforge_pipeline.runners.machine import default_workers
from kanaforge_pipeline.runners.progress import task_progress
from kanaforge_pipeline.runners.stage import STATE, RunTask
from kanaforge_pipeline.runners.workers import Workers
from kanaforge_schemas.errors import InputError

MAX_WORKERS = 512


class LocalRunner(FnApiRunner):  # type: ignore[misc]
    """Obeys `--direct_num_workers`, where 0 means as many as the machine can hold.

    Any `--direct_running_mode` but `multi_processing` runs the tasks one by one in this process.
    """

    @staticmethod
    def check(options: PipelineOptions) -> None:
        if not 0 <= options.view_as(DirectOptions).direct_num_workers <= MAX_WORKERS:
            raise InputError(f"--direct_num_workers must be from 0 to {MAX_WORKERS}")

    def run_pipeline(self, pipeline: beam.Pipeline, options: PipelineOptions) -> Any:
        direct = options.view_as(DirectOptions)
        count, mode = direct.direct_num_workers, direct.direct_running_mode
        direct.direct_num_workers, direct.direct_running_mode = 1, "in_memory"
        if mode != "multi_processing":
            return super().run_pipeline(pipeline, options)
        workers = _RunTasksInWorkers.workers = Workers(count or default_workers(), options)
        try:
            pipeline.replace_all([_UseWorkers()])
            return super().run_pipeline(pipeline, options)
        finally:
            workers.stop()


class _UseWorkers(PTransformOverride):  # type: ignore[misc]
    def matches(self, step: AppliedPTransform) -> bool:
        return isinstance(getattr(step.transform, "fn", None), RunTask)

    def get_replacement_transform_for_applied_ptransform(
        self, step: AppliedPTransform
    ) -> beam.PTransform:
        work = _RunTasksInWorkers(step.transform.fn.stage)
        return beam.ParDo(work).with_output_types(tuple[int, Any])


class _RunTasksInWorkers(beam.DoFn):  # type: ignore[misc]
    """Like `RunTask`, for a whole bundle at once. This runner makes one bundle of a stage."""

    workers: ClassVar[Workers]  # on the class, because Beam pickles the instances

    def __init__(self, stage: str) -> None:
        self._stage = stage

    def start_bundle(self) -> None:
        self._tasks: dict[int, Any] = {}

    def process(self, element: tuple[int, Iterable[Any]]) -> Iterator[tuple[int, Any]]:
        number, (task,) = element
        if number == STATE:
            yield 0, (number, task)
        else:
            self._tasks[number] = task

    def finish_bundle(self) -> Iterator[Any]:
        if not self._tasks:
            return
        numbers = sorted(self._tasks)
        with carried_to_driver(), task_progress(self._stage, len(numbers)) as report:
            results = self.workers.run([self._tasks[number] for number in numbers], report)
        for numbered in zip(numbers, results, strict=True):
            yield GlobalWindows.windowed_value((0, numbered))
