"""Stand-ins for finished models: a manifest and one file, which is all that publishing reads."""

from kanaforge_pipeline.release.gate.checks import Finding, Verdict
from kanaforge_pipeline.release.publishing import workspace
from kanaforge_pipeline.release.publishing.publish import publish
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import write_file
from kanaforge_schemas.manifest import Manifest

V1, V2, V3, V4 = (f"2027010{day}-030000-000-abcdef" for day in range(1, 5))
PASSED = Verdict()
REJECTED = Verdict(findings=[Finding("size", 9, 1, "it is too small")])


def finished_job(output, version, keep=10):
    settings = BuildSettings((), output.folder, keep_versions=keep)
    job = workspace.new_job(settings, version, f"inputs of {version}", output.current())
    part = write_file(job.folder, "counts/part", b"1234")
    manifest = Manifest(
        version=version,
        created="",
        order=4,
        tokenizer="whitespace",
        sources=[],
        files={part.path: {"bytes": part.size, "checksum": part.checksum}},
    )
    files.write_bytes(files.join(job.folder, "manifest.json"), manifest.to_json())
    return job


def build(output, *versions, keep=10, verdict=PASSED):
    for version in versions:
        publish(finished_job(output, version, keep), verdict, [], {})
