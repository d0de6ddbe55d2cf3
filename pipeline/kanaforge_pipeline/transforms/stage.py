"""What every stage is made of: plain functions that run as timed tasks.

Elements are small records that name files. A runner may run any task twice, so a task writes the
same files each time. There are no side inputs and no tagged outputs, which Dask gets wrong.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import signature
from itertools import groupby
from typing import Any, ClassVar, get_args, get_origin

import apache_beam as beam
import xxhash
from apache_beam import PCollection
from apache_beam.typehints.decorators import IOTypeHints

from kanaforge_pipeline.failures import carried_to_driver
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.timing import Step, TaskRecord, timed

COUNTERS = "kanaforge"
"""The namespace of our counters."""

_log = logging.getLogger(__name__)
_log.setLevel(logging.INFO)
# Some runners give a process several threads. Tasks are sized for one a process, in memory too.
_one_task_at_a_time = threading.Lock()


class Transform(beam.PTransform):  # type: ignore[misc]
    def default_type_hints(self) -> IOTypeHints:
        return IOTypeHints.empty()  # Beam cannot read those of a tuple of PCollections


class Stage(Transform):
    """Its functions take the job first, and give a record or a list of records."""

    name: ClassVar[str]
    """In the log, the manifest and the report, where small stages share one."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job

    def each(self, function: Callable[..., Any]) -> beam.PTransform:
        """A task for each element."""
        return _Step(self.name, function, self.job, joins=False)

    def join(self, function: Callable[..., Any]) -> beam.PTransform:
        """One task for a tuple of PCollections, which are the function's further arguments.

        A parameter that is declared as a list gets all elements, in any order. Any other gets
        the only element.
        """
        return _Step(self.name, function, self.job, joins=True)


class Start(Transform):
    """Something for a first step to take."""

    def expand(self, begin: beam.pvalue.PBegin) -> PCollection[None]:
        # Dask keeps the number of partitions that a graph starts with, at most one an element.
        partitions = begin.pipeline.options.get_all_options().get("npartitions") or 1
        return begin | beam.Create([None] * partitions, reshuffle=False)


class Files(Transform):
    """The model's files that a tuple of PCollections holds, as such or as a record's `files`."""

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[WrittenFile]:
        listed = [each | f"{n}" >> beam.FlatMap(_files) for n, each in enumerate(inputs)]
        return listed | beam.Flatten()


class CacheFiles(Transform):
    """The `cache_files` of the records in a tuple of PCollections."""

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[str]:
        listed = [each | f"{n}" >> beam.FlatMap(_cache_files) for n, each in enumerate(inputs)]
        return listed | beam.Flatten()


class RunTask(beam.DoFn):  # type: ignore[misc]
    """From a group of elements to the record and the results of each of its tasks."""

    def __init__(self, step: Step, function: Callable[..., Any], job: Job, joins: bool) -> None:
        self.step = step
        self._function = function
        self._job = job
        self._joins = joins

    def process(self, group: Any) -> Any:
        return [self.run(arguments) for arguments in self.calls(group)]

    def calls(self, group: tuple[int, Iterable[Any]]) -> list[Sequence[Any]]:
        """The arguments of each task."""
        if not self._joins:
            return [[element] for element in group[1]]
        _, *parameters = signature(self._function).parameters.values()
        inputs: list[list[Any]] = [[] for _ in parameters]
        for place, element in group[1]:
            inputs[place].append(element)
        wanted = zip((each.annotation for each in parameters), inputs, strict=True)
        return [[each if get_origin(kind) is list else each[0] for kind, each in wanted]]

    def run(self, arguments: Sequence[Any]) -> tuple[int, tuple[TaskRecord, list[Any]]]:
        """Keyed alike, so that a stage's records can be grouped as they are."""
        with _one_task_at_a_time, carried_to_driver():
            record, result = timed(self.step, self._function, self._job, *arguments)
        return 0, (record, result if isinstance(result, list) else [result])


class TaskRecords(Transform):
    """The record of every task that a tuple of PCollections depends on."""

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[TaskRecord]:
        return list(_upstream_steps(inputs, all_the_way=True)) | beam.Flatten() | beam.Map(_record)


class LoggedTaskRecords(Transform):
    """The same, with a line in the log as each stage ends."""

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[TaskRecord]:
        steps = sorted(_upstream_steps(inputs, all_the_way=True), key=_step_of)
        records = [
            list(own)
            | f"{stage}: tasks" >> beam.Flatten()
            | f"{stage}: all" >> beam.GroupByKey()
            | f"{stage}: log" >> beam.FlatMap(_logged_records)
            for stage, own in groupby(steps, lambda tasks: _step_of(tasks).stage)
        ]
        return records | beam.Flatten()


class _Step(Transform):
    def __init__(self, stage: str, function: Callable[..., Any], job: Job, joins: bool) -> None:
        super().__init__(function.__name__)
        self._stage = stage
        self._function = function
        self._job = job
        self._joins = joins

    def expand(self, inputs: Any) -> Any:
        if self._joins:
            tagged = [each | f"Tag {n}" >> beam.Map(_tagged, n) for n, each in enumerate(inputs)]
            keyed = tagged | beam.Flatten() if len(tagged) > 1 else tagged[0]
        else:
            keyed = inputs | "Key" >> beam.Map(_keyed_by_content)  # on Dask, Reshuffle does nothing
        after = sorted(_step_of(tasks).name for tasks in _upstream_steps([keyed]))
        step = Step(self._stage, self._function.__name__, tuple(after))
        task = RunTask(step, self._function, self._job, self._joins)
        returned = signature(self._function).return_annotation
        record_type = get_args(returned)[0] if get_origin(returned) is list else returned
        return (
            keyed
            | beam.GroupByKey()
            | "Run" >> beam.ParDo(task).with_output_types(tuple[int, Any])
            | "Results" >> beam.FlatMap(_results).with_output_types(record_type)
        )


def _upstream_steps(
    inputs: Iterable[PCollection[Any]], all_the_way: bool = False
) -> Iterator[PCollection[Any]]:
    """The outputs of the nearest `RunTask`s that lead to these PCollections, or of all."""
    pending, seen = list(inputs), set()
    while pending:
        elements = pending.pop()
        if elements in seen or elements.producer is None:
            continue
        seen.add(elements)
        if is_step := isinstance(getattr(elements.producer.transform, "fn", None), RunTask):
            yield elements
        if all_the_way or not is_step:
            pending += elements.producer.inputs


def _step_of(tasks: PCollection[Any]) -> Step:
    step: Step = tasks.producer.transform.fn.step
    return step


def _keyed_by_content(element: Any) -> tuple[int, Any]:
    return xxhash.xxh32_intdigest(ascii(element).encode()), element


def _tagged(element: Any, place: int) -> tuple[int, Any]:
    return 0, (place, element)


def _files(record: Any) -> list[WrittenFile]:
    return [record] if isinstance(record, WrittenFile) else list(record.files)


def _cache_files(record: Any) -> list[str]:
    return list(record.cache_files)


def _results(task: Any) -> list[Any]:
    _, (_, results) = task
    return list(results)


def _record(task: Any) -> TaskRecord:
    _, (record, _) = task
    return record  # type: ignore[no-any-return]


def _logged_records(stage: Any) -> list[TaskRecord]:
    records = [record for record, _ in stage[1]]
    tasks = "1 task" if len(records) == 1 else f"{len(records)} tasks"
    seconds = sum(record.seconds for record in records)
    _log.info("%s: %s done in %.1f s", records[0].step.stage, tasks, seconds)
    return records
