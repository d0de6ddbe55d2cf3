"""Runs a graph's tasks in the test's own process, and hands back a PCollection's elements."""

import asyncio

import apache_beam as beam

from kanaforge_pipeline.beam_internals import remembered_views
from kanaforge_pipeline.runners.local import Evaluation, LocalRunner


class InProcess:
    async def run(self, function, argument):
        return function(argument)


def evaluate(graph, workers=None):
    pipeline, evaluation = beam.Pipeline(LocalRunner()), Evaluation(workers or InProcess())
    with remembered_views(pipeline.options):
        wanted = graph(pipeline)
    asyncio.run(evaluation.run(pipeline))
    return evaluation.elements[wanted].result()
