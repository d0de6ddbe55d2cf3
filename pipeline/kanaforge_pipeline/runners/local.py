"""The default runner: the graph in this process, and its tasks in worker processes.

Beam's own runner for one machine runs one branch of a graph at a time. Its multi-process mode also
deals out elements in advance, listens on every network interface, and hangs when a worker dies.
This one knows the four primitives that a build's graph comes down to, and no more.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.pipeline import AppliedPTransform, PipelineVisitor
from apache_beam.runners.runner import PipelineResult, PipelineRunner, PipelineState

from kanaforge_pipeline.runners.machine import default_workers
from kanaforge_pipeline.runners.progress import task_progress
from kanaforge_pipeline.runners.workers import Workers
from kanaforge_pipeline.transforms.stage import RunTask


class LocalRunner(PipelineRunner):  # type: ignore[misc]
    """Obeys `--direct_num_workers`, where 0 means as many as the machine can hold."""

    def run_pipeline(self, pipeline: beam.Pipeline, options: PipelineOptions) -> PipelineResult:
        count = options.view_as(DirectOptions).direct_num_workers or default_workers()
        with Workers(count, options) as workers:
            asyncio.run(Evaluation(workers).run(pipeline))
        return PipelineResult(PipelineState.DONE)


class Evaluation(PipelineVisitor):  # type: ignore[misc]
    """Each transform starts as soon as its own inputs are complete."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.elements: dict[beam.PCollection, Awaitable[list[Any]]] = {}

    async def run(self, pipeline: beam.Pipeline) -> None:
        pipeline.visit(self)
        await asyncio.gather(*self.elements.values())

    def visit_transform(self, node: AppliedPTransform) -> None:
        for output in node.outputs.values():
            if output not in self.elements:  # else the transform passes its input on
                self.elements[output] = asyncio.create_task(self._evaluate(node))

    async def _evaluate(self, node: AppliedPTransform) -> list[Any]:
        if isinstance(node.transform, beam.Impulse):
            return [b""]
        elements = [each for source in node.inputs for each in await self.elements[source]]
        match node.transform:
            case beam.Flatten():
                return elements
            case beam.GroupByKey():
                groups = defaultdict(list)
                for key, value in elements:
                    groups[key].append(value)
                return list(groups.items())
            case beam.ParDo(fn=RunTask() as task):
                return await self._run_tasks(task, [c for e in elements for c in task.calls(e)])
            case beam.ParDo(fn=fn, args=arguments):
                return [result for each in elements for result in fn.process(each, *arguments)]
        raise NotImplementedError(f"the local runner cannot run {node.full_label}")

    async def _run_tasks(self, task: RunTask, calls: list[Any]) -> list[Any]:
        """They start in the order of their elements."""
        with task_progress(task.step.stage, len(calls)) as count_one:

            async def run(arguments: Any) -> Any:
                result = await self._workers.run(task.run, arguments)
                count_one()
                return result

            return await asyncio.gather(*map(run, calls))
