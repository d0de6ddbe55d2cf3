"""Reads the files of a finished model, and checks them against its manifest."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.table import Table


class StoredModel:
    """One version's folder, on a disk or in a bucket."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        path = files.join(folder, layout.MANIFEST)
        try:
            self.manifest = Manifest.from_json(files.read_bytes(path), path)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise ModelError(f"no model at {folder}: {path} is missing") from error

    def read_bytes(self, name: str) -> bytes:
        path = files.join(self.folder, name)
        try:
            content = files.read_bytes(path)
        except FileNotFoundError as error:
            raise ModelError(f"{path} is missing") from error
        if xxhash.xxh3_64_hexdigest(content) != self.manifest.checksum(self.folder, name):
            raise ModelError(f"{path} is damaged: its checksum is not the manifest's")
        return content

    def read_file(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        content = pa.BufferReader(self.read_bytes(name))
        return pq.ParquetFile(content).read(columns, use_threads=False)

    def read(self, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
        names = self.manifest.table_files(table.name)
        return pa.concat_tables(self.read_file(name, columns) for name in names)


def version_folder(model: str) -> str:
    """Given that folder, or the output folder above it."""
    if files.is_local(model):
        return str(layout.find_version(model))
    if files.exists(current := files.join(model, layout.CURRENT)):
        version = layout.parse_current(files.read_bytes(current), current)
        return files.join(model, layout.VERSIONS, version)
    return model
