"""Writes the licence notices, and the manifest, which makes the folder a model."""

from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version

from kanaforge_pipeline.release.manifest.notices import licence_files
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import write_file
from kanaforge_schemas import layout
from kanaforge_schemas.manifest import Manifest

_LIBRARIES = (
    *("kanaforge", "apache-beam", "pyarrow", "numpy", "scipy"),
    *("sudachipy", "sudachidict_core", "gensim"),
)


def plan(state: BuildState) -> list[Task]:
    return []


def collect(state: BuildState, results: list[None]) -> BuildState:
    job, settings = state.job, state.job.settings
    notices = [
        write_file(job.folder, files.join(layout.LICENSES, name), content)
        for name, content in licence_files(settings).items()
    ]
    written = sorted([*state.written, *notices], key=lambda file: file.path)
    rows: Counter[str] = Counter()
    for file in written:
        if file.table:
            rows[file.table] += file.rows
    manifest = Manifest(
        version=job.version,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        order=settings.order,
        tokenizer=settings.tokenizer,
        sources=state.sources,
        parameters=asdict(settings),
        rows=dict(rows),
        files={file.path: {"bytes": file.size, "checksum": file.checksum} for file in written},
        libraries=library_versions(),
        **state.manifest,
    )
    files.write_bytes(files.join(job.folder, layout.MANIFEST), manifest.to_json())
    return state


def library_versions() -> dict[str, str]:
    return {name: _version(name) for name in _LIBRARIES}


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:  # run from a source tree
        return "unknown"
