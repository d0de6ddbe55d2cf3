"""Opens the two models that the gate compares, on a disk or in a bucket."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from kanaforge import Converter
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.stored_model import ModelFiles
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import SENTENCES

DAMAGE = (ModelError, FileNotFoundError)
"""What reading a damaged model raises. Any other failure of the storage fails the step."""

THREADS = 2
"""The gate comes late in a build, when other workers have little left to do."""

_NOT_FOR_CONVERTING = (layout.INDEX, "counts/", "reports/", SENTENCES.name)


@dataclass
class JudgedModel(ModelFiles):
    tokenizer: str
    order: int

    def without_damaged_files(self, table: Table) -> JudgedModel:
        checksums = dict(self.checksums)
        for name in self.table_files(table):
            try:
                self.read_file(name, [])
            except DAMAGE:
                del checksums[name]
        return replace(self, checksums=checksums)

    def converter(self) -> Converter:
        """From the index. If that is damaged or of another release, from the tables."""
        try:
            with files.local_copy(self.folder, [layout.MANIFEST, layout.INDEX]) as copy:
                return Converter.load(copy)
        except DAMAGE:
            return self._converter_from_tables()

    def _converter_from_tables(self) -> Converter:
        tables = [name for name in self.checksums if not name.startswith(_NOT_FOR_CONVERTING)]
        with (
            files.local_copy(self.folder, {layout.MANIFEST, *tables}) as copy,
            tempfile.TemporaryDirectory(prefix="kanaforge-") as without_index,
        ):
            for path in copy.iterdir():
                if path.name != layout.INDEX:
                    Path(without_index, path.name).symlink_to(path.absolute())
            return Converter.load(without_index)
