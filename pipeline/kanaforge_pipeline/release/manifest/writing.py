"""Writes the licence notices, and the manifest, which makes the folder a model."""

from collections import Counter
from dataclasses import asdict, replace
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version

from kanaforge_pipeline.corpus.selection.selection import Accounting
from kanaforge_pipeline.corpus.sources.reading import Corpus
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.release.manifest.notices import licence_files
from kanaforge_pipeline.release.weights import FittedWeights
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile, columns_of, write_file, write_table
from kanaforge_pipeline.timing import TaskRecord, stage_seconds, task_table
from kanaforge_schemas import layout
from kanaforge_schemas.corpus_tables import TASKS
from kanaforge_schemas.manifest import Manifest

_LIBRARIES = ("kanaforge", "apache-beam", "pyarrow", "numpy", "sudachipy", "sudachidict_core")


def draft_manifest(
    job: Job,
    corpus: Corpus,
    accounting: Accounting,
    counted: CountedNgrams,
    parameters: Parameters,
    fitted: FittedWeights,
    tasks: list[TaskRecord],
) -> Manifest:
    """All but the files and the date, for the report to show."""
    settings = job.settings
    counts_of_counts = {str(n): h[0, 1:-1].tolist() for n, h in counted.count_histograms.items()}
    return Manifest(
        version=job.version,
        created="",
        order=settings.order,
        tokenizer=settings.tokenizer,
        sources=settings.source_names,
        parameters=asdict(settings),
        inputs=corpus.inputs,
        accounting=accounting.by_source,
        estimation={
            "partition_tokens": counted.partition_tokens,
            **parameters.describe(settings.source_names),
            "counts_of_counts": counts_of_counts,
            "corpus_weights": fitted.corpus_weights,
        },
        weights=fitted.weights,
        dev=fitted.accuracy,
        libraries=library_versions(),
        seconds=stage_seconds(tasks),
    )


def write_manifest(
    job: Job, draft: Manifest, written: list[WrittenFile], tasks: list[TaskRecord]
) -> Manifest:
    notices = [
        write_file(job.folder, files.join(layout.LICENSES, name), content)
        for name, content in licence_files(job.settings).items()
    ]
    times = write_table(job.folder, TASKS, columns_of(task_table(tasks)))
    written = sorted([*written, *notices, times], key=lambda file: file.path)
    rows: Counter[str] = Counter()
    for file in written:
        if file.table:
            rows[file.table] += file.rows
    ended = max(task.started + task.seconds for task in tasks)
    manifest = replace(
        draft,
        created=datetime.fromtimestamp(ended, UTC).isoformat(timespec="seconds"),
        rows=dict(rows),
        files={file.path: {"bytes": file.size, "checksum": file.checksum} for file in written},
        seconds=stage_seconds(tasks),
    )
    files.write_bytes(files.join(job.folder, layout.MANIFEST), manifest.to_json())
    return manifest


def library_versions() -> dict[str, str]:
    return {name: _version(name) for name in _LIBRARIES}


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:  # run from a source tree
        return "unknown"
