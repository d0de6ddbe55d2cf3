"""Publishing: moves a finished model to `versions/` or `rejected/`, and makes it current.

It is a step of the graph, because a job that a template launches has no driver to wait for it.
A runner may stop the step anywhere and run it again, or run it twice at once, and a bucket has
no locks. So each part first looks whether it is done, and all attempts write the same content:

1. The model is on a shelf, once its manifest is there.
2. It is published, once `current.json` has named it.
3. The run has ended, once its summary says so. Only then is its workspace removed.
"""

import logging
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate.checks import Verdict
from kanaforge_pipeline.release.gate.measuring import judge_again
from kanaforge_pipeline.release.publication import PUBLICATION, Publication, checksum
from kanaforge_pipeline.release.publishing import cache_use, workspace
from kanaforge_pipeline.release.publishing.output import REJECTED, Output
from kanaforge_pipeline.release.publishing.summary import Status, Summary, remove_old_summaries
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.stored_model import read_manifest
from kanaforge_schemas import layout
from kanaforge_schemas.errors import KanaforgeError, ModelError
from kanaforge_schemas.layout import VERSIONS

_log = logging.getLogger(__name__)


def publish(
    job: Job, verdict: Verdict, cache_files: Sequence[str], stage_seconds: Mapping[str, float]
) -> Summary:
    """Publish the model in `job.folder` and save the run's summary. A rejection fails the job."""
    output = Output(job.settings.output)
    with output.locked():
        summary = Summary.read(output, job.version)
        if summary is None or summary.status == "running":
            summary = replace(_decide(job, verdict, output), stage_seconds=dict(stage_seconds))
        if summary.status in ("published", "superseded", "rejected"):
            _tidy_up(job, cache_files, summary, output)
    if summary.status not in ("published", "superseded"):
        raise KanaforgeError(summary.message)
    return summary


def rejection_message(output: Output, publication: Publication) -> str:
    accept = shlex.join(["kanaforge-pipeline", "accept", "--output", output.folder])
    return (
        f"the gate rejected the new model: {'; '.join(publication.objections)}. The current one "
        f"stays, and the new one is in {output.path(REJECTED, publication.version)}. If the change "
        f"is intended, run `{accept}`, or build with --no-gate"
    )


def _decide(job: Job, verdict: Verdict, output: Output) -> Summary:
    if (shelf := _shelf_of(job, output)) is None:
        try:
            current = output.current()
            if current != job.replaces and current and current < job.version:
                # Another build, a rollback or `accept` has changed it since this run began.
                job = replace(job, replaces=current)
                verdict = judge_again(job)
            shelf = REJECTED if verdict.objections and job.settings.gate.enabled else VERSIONS
            _seal(job, verdict.objections)
            output.shelve(job.folder, shelf, job.version)
        except OSError, ModelError:
            if (shelf := _shelf_of(job, output)) is None:  # else another attempt has moved it
                raise
    folder = output.path(shelf, job.version)
    if (publication := Publication.read(folder)) is None:
        raise ModelError(f"{files.join(folder, PUBLICATION)} is missing or damaged")
    status: Status
    if shelf == REJECTED:
        status, message = "rejected", rejection_message(output, publication)
    elif _make_current(publication, output):
        status, message = "published", f"published {folder}"
    else:
        status = "superseded"
        message = (
            f"built {folder}, but a later build has published {output.current()}, "
            "which stays current"
        )
    rows, checks = read_manifest(folder).rows, [asdict(each) for each in verdict.findings]
    return Summary(job.version, status, message, output.current(), rows=rows, checks=checks).timed()


def _shelf_of(job: Job, output: Output) -> str | None:
    for shelf in (VERSIONS, REJECTED):
        if files.exists(output.path(shelf, job.version, layout.MANIFEST)):
            return shelf
    return None


def _seal(job: Job, objections: list[str]) -> None:
    """Make sure that all the files of the manifest are there, and record them."""
    sizes = files.list_files(job.folder)
    sizes.pop(PUBLICATION, None)
    drafts = [path for path in sizes if path.endswith(files.DRAFT_SUFFIX)]  # of a killed worker
    files.delete(job.folder, drafts)
    sizes = {path: size for path, size in sorted(sizes.items()) if path not in drafts}
    for path, listed in read_manifest(job.folder).files.items():
        if sizes.get(path) != listed["bytes"]:
            raise ModelError(f"{files.join(job.folder, path)} was lost or changed during the build")
    files.flush_to_disk(job.folder, sizes)
    manifest = checksum(files.join(job.folder, layout.MANIFEST))
    gate = asdict(job.settings.gate)
    publication = Publication(
        job.version, job.fingerprint, job.replaces, gate, objections, sizes, manifest
    )
    publication.write(job.folder)


def _make_current(publication: Publication, output: Output) -> bool:
    """False if a later build has published meanwhile."""
    version = publication.version
    publication.check_sizes(output.path(VERSIONS, version))
    history = output.history()
    if history.version == version:
        output.link(version)
    if history.has_published(version):
        return True
    if history.version != publication.replaces and (history.version or "") > version:
        return False
    output.make_current(history.replaced_by(version))
    for objection in publication.objections:
        _log.warning("published with the gate off, although %s", objection)
    return True


def _tidy_up(job: Job, cache_files: Sequence[str], summary: Summary, output: Output) -> None:
    """The outcome stands by now, so a failure here is only a warning."""
    steps = [
        partial(summary.save, output),
        partial(workspace.clear, output, job.version),
        partial(output.remove_old, job.settings.keep_versions, job.version),
        partial(remove_old_summaries, output),
        partial(cache_use.finish, job, cache_files),
    ]
    for step in steps:
        try:
            step()
        except (OSError, KanaforgeError) as error:
            _log.warning("could not tidy up: %s", error)
