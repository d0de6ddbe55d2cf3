"""Opens the two models that the gate compares, on a disk or in a bucket."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from kanaforge import Converter
from kanaforge.model.tables import reading
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import SENTENCES

DAMAGE = (ModelError, FileNotFoundError)
"""What reading a damaged model raises. Any other failure of the storage fails the step."""

_NOT_FOR_CONVERTING = (layout.INDEX, "counts/", "reports/", SENTENCES.name)


@dataclass(frozen=True)
class StoredModel:
    folder: str
    tokenizer: str
    order: int
    checksums: Mapping[str, str | None]
    """By the relative path of each file. None where the manifest is lost."""

    def paths(self, table: Table) -> list[str]:
        if paths := sorted(path for path in self.checksums if path.startswith(f"{table.name}/")):
            return paths
        raise ModelError(f"the model at {self.folder} has no table {table.name}")

    def read(self, path: str, columns: Sequence[str]) -> pa.Table:
        """One file of a table."""
        where = files.join(self.folder, path)
        content = files.read_bytes(where)
        if self.checksums[path] not in (None, xxhash.xxh3_64_hexdigest(content)):
            raise ModelError(f"{where} is damaged: its checksum is not the manifest's")
        with reading(where):
            return pq.ParquetFile(pa.py_buffer(content)).read(columns, use_threads=False)

    def without_damaged_files(self, table: Table) -> StoredModel:
        checksums = dict(self.checksums)
        for path in self.paths(table):
            try:
                self.read(path, [])
            except DAMAGE:
                del checksums[path]
        return replace(self, checksums=checksums)

    def converter(self) -> Converter:
        """From the index. If that is damaged or of another release, from the tables."""
        try:
            with files.local_copy(self.folder, [layout.MANIFEST, layout.INDEX]) as copy:
                return Converter.load(copy)
        except DAMAGE:
            return self._converter_from_tables()

    def _converter_from_tables(self) -> Converter:
        tables = [path for path in self.checksums if not path.startswith(_NOT_FOR_CONVERTING)]
        with (
            files.local_copy(self.folder, {layout.MANIFEST, *tables}) as copy,
            tempfile.TemporaryDirectory(prefix="kanaforge-") as without_index,
        ):
            for path in copy.iterdir():
                if path.name != layout.INDEX:
                    Path(without_index, path.name).symlink_to(path.absolute())
            return Converter.load(without_index)
