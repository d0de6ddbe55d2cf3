"""Documents that come as a pipeline's elements. They are stored, and then read like any file."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from kanaforge_pipeline.corpus.sources.inputs import InputFile, list_inputs
from kanaforge_pipeline.corpus.sources.reading import NumberedPiece, number_pieces
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import Source
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_schemas.errors import InputError

FILE_CHARACTERS = 2_500_000


def documents_source(name: str, scratch: str) -> Source:
    return Source(name, "text", files.join(scratch, "documents", name), format="parquet")


def document_size(document: object) -> int:
    if not isinstance(document, str):
        raise InputError(f"a document must be a str, not {type(document).__name__}")
    return len(document) + 1


def store_documents(documents: Sequence[str], source: Source) -> InputFile:
    """A repeated attempt may get other documents, so each writes a file of its own."""
    encoded = pa.array([document.encode(errors="replace") for document in documents], pa.binary())
    path = files.join(source.path, f"{uuid.uuid4().hex}.parquet")
    write_cached(path, pa.table({"text": encoded.view(pa.string())}))
    (file,) = list_inputs([replace(source, path=path)])
    return replace(file, source=source)


def list_stored_pieces(
    job: Job, _start: list[None], stored: list[InputFile]
) -> list[NumberedPiece]:
    """With the pieces of the sources that are files."""
    settings = job.settings
    given = [each for each in settings.sources if each == documents_source(each.name, job.scratch)]
    if empty := sorted({each.name for each in given} - {file.source.name for file in stored}):
        raise InputError(f"the source {empty[0]} has no documents")
    others = [source for source in settings.sources if source not in given]
    stored = sorted(stored, key=lambda file: (file.source.name, file.fingerprint))
    return number_pieces([*list_inputs(others, settings.written_paths), *stored])
