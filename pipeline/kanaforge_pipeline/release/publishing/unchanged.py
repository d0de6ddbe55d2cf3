"""Recognizes a build that would only repeat an earlier one."""

import json
import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import xxhash

import kanaforge
import kanaforge_pipeline
import kanaforge_schemas
from kanaforge_pipeline.corpus.sources.inputs import InputFile, fingerprint
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.manifest.writing import library_versions
from kanaforge_pipeline.release.publication import Publication
from kanaforge_pipeline.release.publishing.output import REJECTED, Output
from kanaforge_pipeline.release.publishing.publish import rejection_message
from kanaforge_pipeline.release.publishing.summary import Summary
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.layout import VERSIONS

_NOT_IN_THE_MODEL = ("output", "cache", "gate", "keep_versions", "prune_cache")
_NOT_SOURCE_CODE = (".pyc", ".so", ".c")


def build_fingerprint(settings: BuildSettings, inputs: Iterable[InputFile]) -> str:
    """A hash of the settings, the content of every file read, the code and the libraries."""
    facts = [
        {key: value for key, value in asdict(settings).items() if key not in _NOT_IN_THE_MODEL},
        [(file.source.name, file.path, file.size, file.fingerprint) for file in inputs],
        [fingerprint(path) for path in settings.read_files],
        [xxhash.xxh3_64_hexdigest(path.read_bytes()) for path in _code_files()],
        [platform.python_version_tuple()[:2], library_versions()],
    ]
    return xxhash.xxh3_128_hexdigest(json.dumps(facts, sort_keys=True).encode())


def earlier_outcome(job: Job) -> Summary | None:
    """This run's summary, if its outcome is known without building."""
    output = Output(job.settings.output)
    current = Publication.read(output.path(VERSIONS, job.replaces)) if job.replaces else None
    if current is None or not _is_whole(output.path(VERSIONS, current.version), current):
        return None
    if current.fingerprint == job.fingerprint:
        message = f"nothing has changed: {output.path(VERSIONS, current.version)} is up to date"
        return Summary(job.version, "unchanged", message, current.version)
    # Building again would undo a rollback on the schedule's next turn.
    if job.fingerprint in output.history().rolled_back:
        message = (
            "nothing has changed since a version that was rolled back; "
            f"{current.version} stays current (--force builds and publishes anew)"
        )
        return Summary(job.version, "unchanged", message, current.version)
    same_trial = (job.fingerprint, job.replaces, asdict(job.settings.gate))
    for each in output.publications(REJECTED):
        if (each.fingerprint, each.replaces, each.gate) == same_trial:
            message = f"nothing has changed since {rejection_message(output, each)}"
            return Summary(job.version, "rejected", message, current.version)
    return None


def _is_whole(folder: str, publication: Publication) -> bool:
    """On a disk this compares checksums. A bucket checks its own, so sizes are enough there."""
    try:
        (publication.check_contents if files.is_local(folder) else publication.check_sizes)(folder)
    except ModelError:
        return False
    return True


def _code_files() -> Iterator[Path]:
    for package in (kanaforge_schemas, kanaforge, kanaforge_pipeline):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.is_file() and path.suffix not in _NOT_SOURCE_CODE:
                yield path
