"""Which cache entries are in use, and the pruning of the others.

    used/<hash of an output folder>.json    the entries that its latest build used
    builds/<id>                             a run that is under way

Several outputs may share a cache. Only files named like entries are ever deleted.
"""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import xxhash

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.publishing.run_ids import is_alive, is_version
from kanaforge_pipeline.storage import files, locks
from kanaforge_schemas.errors import InputError

_USED = "used"
_BUILDS = "builds"
_ENTRY = re.compile(
    r"(?:sentences|tokens)/(?:[0-9a-f]{32}|dictionary-[0-9a-f]{16})[\w.-]*\.(?:parquet|json|partial)"
)
_RECORD = re.compile(rf"{_USED}/[0-9a-f]{{16}}\.json")

_log = logging.getLogger(__name__)
_log.setLevel(logging.INFO)


@contextmanager
def claimed(job: Job) -> Iterator[None]:
    """Keep the cache from being pruned under this run."""
    with ExitStack() as held:
        if job.settings.cache:
            claim = files.join(job.cache, _BUILDS, job.version)
            try:
                with locks.locked(job.cache):
                    files.write_bytes(claim, b"")
                    held.enter_context(locks.locked(claim))
            except OSError as error:
                raise InputError(f"cannot write to {job.cache}: {error.strerror}") from error
        yield


def release(job: Job) -> None:
    if job.settings.cache:
        files.delete(files.join(job.cache, _BUILDS), [job.version])


def finish(job: Job, used: Iterable[str]) -> None:
    """Record what a finished build used, and prune if its settings say so."""
    if not job.settings.cache:
        return
    output = job.settings.output
    entries = sorted({path.removeprefix(files.join(job.cache, "")) for path in used})
    record = files.join(job.cache, _USED, f"{xxhash.xxh3_64_hexdigest(output.encode())}.json")
    files.write_json(record, {"output": output, "entries": entries})
    release(job)
    if job.settings.prune_cache:
        _log.info("%s", prune(job.cache))


def prune(cache: str) -> str:
    """Remove the entries that no existing output's latest build used. Returns what it did."""
    with locks.locked(cache):
        sizes = files.list_files(cache)
        if not sizes:
            raise InputError(f"there is no cache at {cache}")
        claims = list(filter(is_version, files.list_names(files.join(cache, _BUILDS))))
        for version in claims:
            if is_alive(version, files.join(cache, _BUILDS, version)):
                raise InputError(f"cannot prune {cache} now: the build {version} is using it")
        used = {
            path for record in filter(_RECORD.fullmatch, sizes) for path in _used(cache, record)
        }
        entries = set(filter(_ENTRY.fullmatch, sizes))
        files.delete(cache, [*(entries - used), *(f"{_BUILDS}/{version}" for version in claims)])

    def amount(paths: set[str]) -> str:
        return f"{len(paths):,} files ({sum(sizes[path] for path in paths) / 1e6:,.1f} MB)"

    return f"pruned {cache}: removed {amount(entries - used)}, kept {amount(entries & used)}"


def _used(cache: str, record: str) -> list[str]:
    try:
        content = json.loads(files.read_bytes(files.join(cache, record)))
        output, entries = str(content["output"]), list(content["entries"])
    except ValueError, KeyError, TypeError:
        return []
    return [] if files.is_local(output) and not files.exists(output) else entries
