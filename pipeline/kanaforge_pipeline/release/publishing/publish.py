"""The last stage: the gate, then publishing. It is part of the graph, as a job that a template
launches has no driver to wait for it.

Reads the finished model in `job.folder`, and the current one. Leaves the new one in `versions/`
or `rejected/`, writes the run's summary, and fails the job on a rejection.
"""

import logging
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate.checks import Verdict
from kanaforge_pipeline.release.publishing import cache_use, workspace
from kanaforge_pipeline.release.publishing.output import REJECTED, Output
from kanaforge_pipeline.release.publishing.publication import PUBLICATION, Publication
from kanaforge_pipeline.release.publishing.summary import Status, Summary, remove_old_summaries
from kanaforge_pipeline.runners.failures import one_line
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import KanaforgeError, ModelError
from kanaforge_schemas.layout import VERSIONS
from kanaforge_schemas.manifest import Manifest

_log = logging.getLogger(__name__)
_log.setLevel(logging.INFO)


def publish(
    job: Job, verdict: Verdict, cache_files: Sequence[str], stage_seconds: Mapping[str, float]
) -> Summary:
    """Shelve the model in `job.folder`, and make it current. A rejection raises an error."""
    output = Output(job.settings.output)
    with output.locked():
        summary = Summary.read(output, job.version)
        if summary is None or summary.status == "running":  # else this step is being repeated
            summary = _publish(job, verdict, stage_seconds, output)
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


def _publish(
    job: Job, verdict: Verdict, stage_seconds: Mapping[str, float], output: Output
) -> Summary:
    checks = verdict.checks
    objections = [each.objection for each in checks if each.objection]
    shelf = REJECTED if objections and job.settings.gate.enabled else VERSIONS
    folder = output.path(shelf, job.version)
    manifest = files.join(folder, layout.MANIFEST)
    if not files.exists(manifest):
        _seal(job, objections)
        output.shelve(job.folder, shelf, job.version)
    publication = Publication.read(folder)
    if publication is None:
        raise ModelError(f"{files.join(folder, PUBLICATION)} is missing or damaged")
    current = output.current()
    status: Status
    if shelf == REJECTED:
        status, message = "rejected", rejection_message(output, publication)
    elif current and current != job.replaces and current > job.version:
        status = "superseded"
        message = f"built {folder}, but a later build has published {current}, which stays current"
    else:
        for objection in objections:
            _log.warning("published with the gate off, although %s", objection)
        try:
            output.make_current(publication)
        except OSError:
            if output.current() != job.version:  # or a rollback could later land on it
                output.remove(VERSIONS, publication)
            raise
        status, message, current = "published", f"published {folder}", job.version
    return Summary(
        job.version,
        status,
        message,
        current,
        stage_seconds=dict(stage_seconds),
        rows=Manifest.from_json(files.read_bytes(manifest), manifest).rows,
        checks=[asdict(each) for each in checks],
    ).timed()


def _seal(job: Job, objections: list[str]) -> None:
    """Make sure that all the stages' files are there, and record them."""
    sizes = files.list_files(job.folder)
    sizes.pop(PUBLICATION, None)
    drafts = [path for path in sizes if path.endswith(files.DRAFT_SUFFIX)]  # of a killed worker
    files.delete(job.folder, drafts)
    sizes = {path: size for path, size in sorted(sizes.items()) if path not in drafts}
    manifest = files.join(job.folder, layout.MANIFEST)
    listed = Manifest.from_json(files.read_bytes(manifest), manifest).files
    if lost := [path for path, file in listed.items() if sizes.get(path) != file["bytes"]]:
        path = files.join(job.folder, lost[0])
        raise ModelError(f"{path} was lost or changed during the build")
    files.flush_to_disk(job.folder, sizes)
    Publication(
        job.version,
        job.fingerprint,
        job.replaces,
        asdict(job.settings.gate),
        objections,
        sizes,
    ).write(job.folder)


def _tidy_up(job: Job, cache_files: Sequence[str], summary: Summary, output: Output) -> None:
    """The outcome stands by now, so a failure here is only a warning."""
    settings = job.settings
    steps = [
        partial(summary.save, output),
        partial(workspace.clear, output, job.version),
        partial(output.remove_old, settings.keep_versions, job.version),
        partial(remove_old_summaries, output),
        partial(cache_use.finish, job, cache_files),
    ]
    for step in steps:
        try:
            step()
        except (OSError, KanaforgeError) as error:
            _log.warning("could not tidy up: %s", one_line(error))
