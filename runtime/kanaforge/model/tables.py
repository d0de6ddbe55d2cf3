"""Reads a model's Parquet tables, with errors that name the file."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.layout import INDEX, MANIFEST, find_version
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.table import Table


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Turn a failure to read one of a model's files into a `ModelError`."""
    try:
        yield
    except FileNotFoundError as error:
        raise ModelError(f"{path} is missing") from error
    except (OSError, pa.ArrowException) as error:
        raise ModelError(f"{path} is damaged: {' '.join(str(error).split())}") from error


def file_checksum(path: Path) -> str:
    """In the form that the manifest lists."""
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()


@dataclass(frozen=True)
class ModelTables:
    folder: Path
    manifest: Manifest
    _held: dict[Path, pa.Buffer] = field(default_factory=dict, compare=False, repr=False)
    _checked: set[Path] = field(default_factory=set, compare=False, repr=False)

    def __reduce__(self) -> tuple[type[ModelTables], tuple[Path, Manifest]]:
        return ModelTables, (self.folder, self.manifest)

    @classmethod
    def open(cls, model: str | os.PathLike[str]) -> ModelTables:
        """Open a version's folder, or the current version of an output folder."""
        folder = find_version(model)
        manifest = Manifest.read(folder)
        if list(manifest.files) == [INDEX]:
            raise ModelError(f"{folder} is an export, without tables: use the model it came from")
        return cls(folder, manifest)

    def paths(self, table: Table) -> list[Path]:
        return [self.folder / path for path in self.manifest.table_files(table.name)]

    def hold(self, table: Table) -> None:
        """Map a table's files, so that they stay readable when a later build removes them."""
        for path in self.paths(table):
            with suppress(OSError), pa.memory_map(str(path)) as file:  # reading it will say why
                self._held[path] = file.read_buffer()

    def checked(self, path: Path) -> Path | pa.Buffer:
        """One of the model's files to read from, once it has the manifest's checksum.

        Parquet alone lets damage through, as a wrong count or as statistics that hide a row group.
        """
        held = self._held.get(path)
        if path not in self._checked:
            found = file_checksum(path) if held is None else xxhash.xxh3_64_hexdigest(held)
            listed = self.manifest.files.get(path.relative_to(self.folder).as_posix())
            if not isinstance(listed, dict) or found != listed.get("checksum"):
                raise ModelError(f"{path} is damaged: its checksum is not the manifest's")
            self._checked.add(path)
        return path if held is None else held

    def footers(self, table: Table) -> dict[Path, pq.FileMetaData]:
        """The metadata of each of a table's files, which together must hold all of its rows."""
        if not (paths := self.paths(table)):
            raise ModelError(f"the model at {self.folder} has no table {table.name}")
        footers = {}
        for path in paths:
            with reading(path):
                footers[path] = pq.read_metadata(self.checked(path))
        if sum(each.num_rows for each in footers.values()) != self.manifest.rows.get(table.name):
            raise ModelError(f"{self.folder / MANIFEST} is damaged: it misstates {table.name}")
        return footers

    def parts(self, table: Table, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The table, one file at a time."""
        for path in self.footers(table):
            with reading(path):
                part = pq.ParquetFile(self.checked(path)).read(columns)
            yield part

    def read(self, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(self.parts(table, columns))
