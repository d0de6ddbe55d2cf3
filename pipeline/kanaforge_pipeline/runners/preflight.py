"""What is checked before any work: the inputs, the test sets, the dictionaries, the output."""

import os

from kanaforge.accuracy.cases import parse_cases
from kanaforge.user_words.dictionaries.reader import parse_dictionary
from kanaforge_pipeline.corpus.sources.inputs import InputFile, list_inputs
from kanaforge_pipeline.corpus.sources.names import is_hidden
from kanaforge_pipeline.release.publishing.output import BUILDING, REJECTED, RUNS, Output
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError


def checked_inputs(settings: BuildSettings) -> list[InputFile]:
    _check_folders(settings)
    for path in (*settings.dev, *settings.must):
        parse_cases(files.read_users_file(path), path)
    for path in settings.dictionaries:
        parse_dictionary(files.read_users_file(path), path)
    return list_inputs(settings.sources, settings.written_paths)


def current_version(output: Output) -> str | None:
    """Refuses a folder in which publishing would overwrite or hide someone else's files."""
    if files.exists(output.path(layout.MANIFEST)) and files.exists(output.path(layout.INDEX)):
        raise InputError(f"{output.folder} is one version of a model: name the folder above it")
    try:
        return output.current()
    except ModelError as error:
        raise ModelError(
            f"{error}. It is not overwritten: remove it, or choose another --output"
        ) from error


def _check_folders(settings: BuildSettings) -> None:
    output = Output(settings.output)
    shelves = map(output.path, (layout.VERSIONS, REJECTED, BUILDING, RUNS))
    for folder in (settings.output, settings.cache, *shelves):
        if folder and os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"{folder} is a file, where the build needs a folder")
    for folder in filter(None, (settings.output, settings.cache)):
        for source in settings.sources:
            _check_apart(folder, source.path)


def _check_apart(folder: str, source: str) -> None:
    """Or the next build would take this one's files for text."""
    inner, outer = (files.join(_real(path), "") for path in (folder, source))
    if inner.startswith(outer) and not is_hidden(inner.removeprefix(outer)):
        raise InputError(f"{folder} lies in the source {source}: choose a place outside it")


def _real(path: str) -> str:
    return os.path.realpath(path) if files.is_local(path) else path
