"""Fetches each source of a recipe into its own folder, and writes the `build.yml` for them."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from kanaforge.cli.output import printable
from kanaforge_pipeline.corpus.download.aozora import download_aozora
from kanaforge_pipeline.corpus.download.archives import download_file
from kanaforge_pipeline.corpus.download.client import Client, DownloadError
from kanaforge_pipeline.corpus.download.folder import CorpusFolder
from kanaforge_pipeline.corpus.download.recipe import SOURCE_KEYS, RecipeSource
from kanaforge_pipeline.corpus.download.wikimedia import download_wiki
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.locks import locked

_HEADING = "# Written by `kanaforge-pipeline download`. Paths start from this folder.\n"


def fetch_sources(client: Client, sources: Sequence[RecipeSource], output: Path) -> dict[str, str]:
    """One that fails does not stop the others. Returns the cause of each failure, by name."""
    failures = {}
    for source in sources:
        folder = CorpusFolder(output / source.name)
        folder.path.mkdir(parents=True, exist_ok=True)
        _tell(f"{source.name}: fetching into {folder.path}")
        with locked(str(folder.path), wait=False) as is_ours:
            if not is_ours:
                raise DownloadError(f"{folder.path}: another download is writing there")
            try:
                is_new = _fetch(client, source, folder)
                _tell(f"{source.name}: {'done' if is_new else 'already up to date'}")
            except DownloadError as error:
                failures[source.name] = str(error)
                _tell(f"{source.name}: failed")
    return failures


def _fetch(client: Client, source: RecipeSource, folder: CorpusFolder) -> bool:
    match source.fetch:
        case "wikimedia":
            return download_wiki(client, source.url, folder, source.first_mb)
        case "aozora":
            return download_aozora(client, source.url, folder, source.works)
        case "file":
            return download_file(client, source, folder)


def write_build_file(sources: Sequence[RecipeSource], output: Path) -> Path:
    """A `build.yml` that was edited stays, and the new one gets another name."""
    settings = {"output": "model", "sources": list(map(_as_source, sources))}
    content = _HEADING + yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, width=200)
    path, last_written = output / "build.yml", output / ".build.yml"
    unedited = [content.encode(), last_written.read_bytes() if last_written.exists() else b""]
    if path.exists() and path.read_bytes() not in unedited:
        _tell(f"{path} was edited, and is left as it is")
        path = output / "build.new.yml"
    else:
        files.write_bytes(str(last_written), content.encode())
    files.write_bytes(str(path), content.encode())
    return path


def _as_source(source: RecipeSource) -> dict[str, Any]:
    credit = f"{source.credit or source.name} ({source.url}), under {source.licence}"
    optional = {key: getattr(source, key) for key in SOURCE_KEYS}
    given = {key: value for key, value in optional.items() if value}
    return {"name": source.source_name, source.kind: source.name, **given, "credit": credit}


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
