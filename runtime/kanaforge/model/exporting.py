"""Copies out the part of a model that a `Converter` needs."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import xxhash

from kanaforge.index.file import index_bytes, serialize_index
from kanaforge.index.pruning.budget import prune_index
from kanaforge.model.deriving import derived_index
from kanaforge.model.loading import load_index, read_weights
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.layout import find_version
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.tables import LEXICON

DEFAULT_EXPORT_MB = 80


def export_model(model: str, output: Path, max_mb: float | None = None) -> None:
    """Write the index, a manifest and the licence notices into a new or empty folder.

    Together they take at most `max_mb`, or else `DEFAULT_EXPORT_MB`.
    """
    folder = find_version(model)
    manifest = Manifest.read(folder)
    if output.resolve().is_relative_to(folder):
        raise InputError(f"{output} is inside a version, which never changes")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} already exists: name a new or empty folder")
    if not (folder / layout.LICENSES).is_dir():
        raise ModelError(f"{folder / layout.LICENSES} is missing, and a copy must carry it")
    read_weights(folder, manifest)
    whole = load_index(folder, manifest)
    if whole.is_pruned and max_mb is not None and manifest.table_files(LEXICON.name):
        whole = derived_index(folder, manifest)  # the tables have what the build's limit dropped
    # The inputs and the parameters name the paths of the machine that built the model.
    exported = replace(manifest, rows={}, inputs=[], parameters={})
    notices = list((folder / layout.LICENSES).iterdir())
    other_bytes = len(_listing(exported, index_bytes(whole), b"").to_json())
    other_bytes += sum(notice.stat().st_size for notice in notices if notice.is_file())
    pruned = prune_index(whole, max_mb or DEFAULT_EXPORT_MB, other_bytes)
    if pruned is not whole:
        exported = replace(exported, dev={})  # that accuracy was the whole index's
    index = serialize_index(pruned)
    try:
        target = output.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
            draft = Path(scratch, "model")
            (draft / layout.LICENSES).mkdir(parents=True)
            for notice in notices:
                shutil.copyfile(notice, draft / layout.LICENSES / notice.name)
            (draft / layout.INDEX).write_bytes(index)
            (draft / layout.MANIFEST).write_bytes(_listing(exported, len(index), index).to_json())
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from error


def _listing(manifest: Manifest, size: int, index: bytes) -> Manifest:
    """The manifest with the index as its only file."""
    listed = {"bytes": size, "checksum": xxhash.xxh3_64_hexdigest(index)}
    return replace(manifest, files={layout.INDEX: listed})
