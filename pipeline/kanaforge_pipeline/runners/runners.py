"""Runs a graph on the runner that the options name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import (
    DirectOptions,
    GoogleCloudOptions,
    PipelineOptions,
    StandardOptions,
)
from apache_beam.runners.runner import PipelineState, create_runner

from kanaforge_pipeline.beam_internals import remembered_views
from kanaforge_pipeline.failures import interruptible, one_line
from kanaforge_pipeline.runners import dataflow
from kanaforge_pipeline.runners.beam_options import require_dask
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import outages
from kanaforge_schemas.errors import InputError, KanaforgeError

Graph = Callable[[beam.Pipeline], Any]

# Beam's `DirectRunner` would begin by downloading a program.
_LOCAL_NAMES = ("direct", "switchingdirect", "fnapi")
MAX_WORKERS = 512


class Runner:
    """Checks the options when it is made, before any work."""

    def __init__(self, options: PipelineOptions, settings: BuildSettings) -> None:
        standard = options.view_as(StandardOptions)
        name = standard.runner or "direct"
        self._name = name.rpartition(".")[2].lower().removesuffix("runner")
        self._options = options
        self.dry_run = self._name == "dataflow" and dataflow.is_dry_run(options)
        self.for_template = bool(options.view_as(GoogleCloudOptions).template_location)
        self.waits = not (self.dry_run or self.for_template)
        if standard.streaming:
            raise InputError("a build is a batch job: leave out --streaming")
        if self._name == "dataflow":
            dataflow.prepare(options, settings)
            self.waits = self.waits and not standard.no_wait_until_finish
        elif self.for_template or dataflow.is_dry_run(options):
            raise InputError("--dry_run and --template_location need --runner=DataflowRunner")
        elif self._name == "dask":
            require_dask()
            name = (
                "apache_beam.runners.dask.dask_runner.DaskRunner"  # Beam has no short name for it
            )
        elif self._name in _LOCAL_NAMES:
            name = _local_runner(options.view_as(DirectOptions))
        try:
            self._runner = create_runner(name)
        except (ValueError, ImportError, AttributeError) as error:
            raise InputError(
                f"cannot use the runner {name}: the tested ones are DirectRunner, DaskRunner and "
                "DataflowRunner"
            ) from error

    def run(self, graph: Graph) -> Any:
        """Beam's result, once the job has ended or, where `waits` is false, been handed over."""
        is_local = self._name in _LOCAL_NAMES
        outages.set_patience(outages.ON_ONE_MACHINE if is_local else outages.ON_A_CLUSTER)
        if self._name != "dask":
            return self._run(graph)
        from kanaforge_pipeline.runners.dask import connected

        with connected(self._options):
            return self._run(graph)

    def _run(self, graph: Graph) -> Any:
        try:
            pipeline = beam.Pipeline(self._runner, self._options)
        except ValueError as error:
            raise InputError(" ".join(str(error).splitlines())) from error
        with remembered_views(pipeline.options):
            graph(pipeline)
        with interruptible():
            result = pipeline.run(test_runner_api=False)  # which would copy the graph
        if not self.waits or self._name in _LOCAL_NAMES:  # a local run has ended by now
            return result
        try:
            state = result.wait_until_finish()
        except KeyboardInterrupt:
            with suppress(Exception):
                result.cancel()
            raise
        except Exception as error:
            if self._name != "dataflow" or one_line(error):
                raise
            last_line = str(error).strip().rpartition("\n")[2]
            raise KanaforgeError(f"the job failed; see its log: {last_line}") from error
        finally:
            if self._name == "dask":
                result.client.close()
        if state != PipelineState.DONE:
            raise KanaforgeError(f"the job ended in the state {state}")
        return result


def _local_runner(direct: DirectOptions) -> str:
    """Any mode but `multi_processing` runs the tasks one by one in this process."""
    if not 0 <= direct.direct_num_workers <= MAX_WORKERS:
        raise InputError(f"--direct_num_workers must be from 0 to {MAX_WORKERS}")
    if direct.direct_running_mode == "multi_processing":
        return "kanaforge_pipeline.runners.local.LocalRunner"
    direct.direct_num_workers, direct.direct_running_mode = 1, "in_memory"
    return "apache_beam.runners.portability.fn_api_runner.FnApiRunner"
