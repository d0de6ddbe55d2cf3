"""`building/<id>/`: where a run works, and what is done about the remains of a killed one."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.publication import Publication
from kanaforge_pipeline.release.publishing.output import BUILDING, REJECTED, Output
from kanaforge_pipeline.release.publishing.run_ids import is_alive
from kanaforge_pipeline.release.publishing.summary import Summary
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files, locks
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError

_DRAFT_OF_CURRENT = re.compile(r"current(?:\.json)?\.[0-9a-f]{32}\.partial")


def new_job(
    settings: BuildSettings, version: str, fingerprint: str = "", replaces: str | None = None
) -> Job:
    workspace = Output(settings.output).path(BUILDING, version)
    scratch = files.join(workspace, "scratch")
    cache = settings.cache or files.join(scratch, "cache")
    return Job(
        settings, version, files.join(workspace, "model"), scratch, cache, fingerprint, replaces
    )


@contextmanager
def claimed(job: Job) -> Iterator[None]:
    """Make the folders, and show other runs that this one is alive."""
    output = Output(job.settings.output)
    workspace = output.path(BUILDING, job.version)
    with ExitStack() as held:
        try:
            files.make_folder(output.folder)
            with output.locked():
                files.make_folder(workspace)
                held.enter_context(locks.locked(workspace))
                _clear_abandoned(output)
            Summary(job.version, "running", "under way", job.replaces).timed().save(output)
        except OSError as error:
            raise InputError(f"cannot write to {output.folder}: {error.strerror}") from error
        yield


def clear(output: Output, version: str) -> None:
    """Remove a run's workspace, and a version that it left unfinished. Hold the lock."""
    for shelf in (layout.VERSIONS, REJECTED):
        if not files.exists(output.path(shelf, version, layout.MANIFEST)):
            files.delete_folder(output.path(shelf, version))
    summary = Summary.read(output, version)
    if not (summary and summary.status in ("published", "superseded", "rejected")):
        with suppress(ModelError):  # without a readable `current.json`, nothing is removed
            shelved = Publication.read(output.path(layout.VERSIONS, version))
            if shelved and not output.history().has_published(version):
                output.remove(layout.VERSIONS, shelved)
    files.delete_folder(output.path(BUILDING, version))


def _clear_abandoned(output: Output) -> None:
    if files.is_local(output.folder):
        for name in filter(_DRAFT_OF_CURRENT.fullmatch, os.listdir(output.folder)):
            os.remove(output.path(name))
    for version in output.ids(BUILDING):
        summary = Summary.read(output, version)
        ended = summary is not None and summary.status != "running"
        if ended or not is_alive(version, output.path(BUILDING, version)):
            clear(output, version)
            if summary and summary.status == "running":
                replace(summary, status="interrupted", message="the run was killed").save(output)
