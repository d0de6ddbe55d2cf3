"""One run of `build`, from the checks before it to the summary after it."""

from contextlib import suppress

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from kanaforge_pipeline.build import build_model
from kanaforge_pipeline.failures import one_line
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.publishing import cache_use, unchanged, workspace
from kanaforge_pipeline.release.publishing.output import RUNS, Output
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.release.publishing.summary import (
    LATEST,
    Status,
    Summary,
    remove_old_summaries,
)
from kanaforge_pipeline.runners import preflight
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.runners import Runner
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import KanaforgeError


def run_build(
    settings: BuildSettings, options: PipelineOptions | None = None, force: bool = False
) -> Summary:
    """Build, gate and publish. A rejection is an outcome; a failure is a `KanaforgeError`."""
    options = options or beam_options()
    runner, output, version = Runner(options, settings), Output(settings.output), new_version()
    if runner.dry_run:
        return _dry_run(runner, workspace.new_job(settings, version))
    FileSystems.set_options(options)
    try:
        inputs = preflight.checked_inputs(settings)
        fingerprint = unchanged.build_fingerprint(settings, inputs)
        job = workspace.new_job(settings, version, fingerprint, preflight.current_version(output))
        if not force and (known := unchanged.earlier_outcome(job)):
            return _skip(runner, known.timed(), output)
        return _build(runner, job, output)
    except KeyboardInterrupt:
        _record_end(output, version, "interrupted", "the run was interrupted")
        raise
    except Exception as error:
        cause = one_line(error)
        _record_end(output, version, "failed", cause or repr(error))
        if cause is None or isinstance(error, KanaforgeError):
            raise
        raise KanaforgeError(cause) from error


def _build(runner: Runner, job: Job, output: Output) -> Summary:
    may_go_on = False
    try:
        with workspace.claimed(job), cache_use.claimed(job):
            runner.run(lambda pipeline: build_model(pipeline, job))
            may_go_on = not runner.waits
    except KeyboardInterrupt:
        # Without locks, a job that is slow to stop could be publishing what this would remove.
        may_go_on = not files.is_local(output.folder)
        raise
    except Exception:
        # The last stage fails the job on a rejection, for those who see only the job's state.
        if summary := _outcome(output, job.version):
            return summary
        raise
    finally:
        if not may_go_on:
            with suppress(OSError), output.locked():
                workspace.clear(output, job.version)
                cache_use.release(job)
    if not runner.waits:
        message = f"handed over; the outcome will be in {output.path(RUNS, job.version)}.json"
        return Summary(job.version, "running", message, job.replaces).timed()
    if summary := _outcome(output, job.version):
        return summary
    if output.current() == job.version:  # there was no room left for the summary
        return Summary(job.version, "published", f"published {job.version}", job.version).timed()
    raise KanaforgeError(f"the job has ended, but left no outcome in {output.path(RUNS)}")


def _dry_run(runner: Runner, job: Job) -> Summary:
    result = runner.run(lambda pipeline: build_model(pipeline, job))
    graph = result.job.proto_pipeline
    message = (
        f"dry run: the job graph has {len(graph.components.transforms)} transforms in "
        f"{graph.ByteSize():,} bytes; nothing was read, written or submitted"
    )
    return Summary(job.version, "dry-run", message).timed()


def _skip(runner: Runner, summary: Summary, output: Output) -> Summary:
    summary.save(output)
    remove_old_summaries(output)
    if runner.for_template and summary.status == "unchanged":
        # A template's launcher fails unless it is given some job.
        runner.run(lambda pipeline: pipeline | "nothing has changed" >> beam.Impulse())
    return summary


def _outcome(output: Output, version: str) -> Summary | None:
    with suppress(OSError):
        summary = Summary.read(output, version)
        if summary and summary.status != "running":
            return summary
    return None


def _record_end(output: Output, version: str, status: Status, message: str) -> None:
    """As far as the storage allows. A folder that no build has used is not touched."""
    with suppress(OSError, KanaforgeError):
        if Summary.read(output, LATEST) and not _outcome(output, version):
            Summary(version, status, message, output.current()).timed().save(output)
