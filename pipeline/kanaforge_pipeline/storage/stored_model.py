"""Reads the files of a finished model, on a disk or in a bucket, and checks them as it does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from kanaforge.model.tables import reading
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.table import Table


@dataclass
class ModelFiles:
    """A model's folder, which needs no manifest."""

    folder: str
    checksums: Mapping[str, str | None]
    """By the name of each file, which is its relative path. None where it is not known."""

    def table_files(self, table: Table) -> list[str]:
        if names := sorted(name for name in self.checksums if name.startswith(f"{table.name}/")):
            return names
        raise ModelError(f"the model at {self.folder} has no table {table.name}")

    def content(self, name: str) -> pa.Buffer:
        path = files.join(self.folder, name)
        if name not in self.checksums:
            raise ModelError(f"{path} is not in the model's manifest")
        try:
            content = _whole_file(path)
        except FileNotFoundError as error:
            raise ModelError(f"{path} is missing") from error
        if self.checksums[name] not in (None, xxhash.xxh3_64_hexdigest(content)):
            raise ModelError(f"{path} is damaged: its checksum is not the manifest's")
        return content

    def read_file(
        self, name: str, columns: Sequence[str] | None = None, encoded: Sequence[str] = ()
    ) -> pa.Table:
        """The `encoded` text columns come as dictionary arrays, which is several times quicker."""
        content = self.content(name)
        with reading(files.join(self.folder, name)):
            return pq.ParquetFile(content, read_dictionary=encoded).read(columns, use_threads=False)

    def read(self, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(self.read_file(name, columns) for name in self.table_files(table))


class StoredModel(ModelFiles):
    """One version's folder, with the files that its manifest lists."""

    def __init__(self, folder: str) -> None:
        self.manifest = manifest = read_manifest(folder)
        super().__init__(folder, {name: manifest.checksum(folder, name) for name in manifest.files})


def read_manifest(folder: str) -> Manifest:
    path = files.join(folder, layout.MANIFEST)
    try:
        return Manifest.from_json(files.read_bytes(path), path)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise ModelError(f"no model at {folder}: {path} is missing") from error


def version_folder(model: str) -> str:
    """Given that folder, or the output folder above it."""
    if files.is_local(model):
        return str(layout.find_version(model))
    if files.exists(current := files.join(model, layout.CURRENT)):
        version = layout.parse_current(files.read_bytes(current), current)
        return files.join(model, layout.VERSIONS, version)
    return model


def _whole_file(path: str) -> pa.Buffer:
    """Mapped where it can be, since most callers want only a few of its columns."""
    if not files.is_local(path):
        return pa.py_buffer(files.read_bytes(path))
    with pa.memory_map(path) as file:
        return file.read_buffer()
