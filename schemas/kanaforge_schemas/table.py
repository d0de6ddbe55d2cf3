"""How a Parquet table is declared, once, for its writer, its readers and the data dictionary."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from kanaforge_schemas.manifest import FORMAT_VERSION

SOURCE = "<source>"


@dataclass(frozen=True)
class Column:
    name: str
    """A name that holds `<source>` stands for one column for each source."""
    type: pa.DataType
    description: str
    since: int = 1
    """The first format version that has the column."""


@dataclass(frozen=True)
class Table:
    name: str
    """Also the folder of its `*.parquet` files, relative to the version's folder."""
    description: str
    columns: tuple[Column, ...]
    sorted_by: tuple[str, ...] = ()
    """The order of the rows in each file, with `<eos>` first."""

    @property
    def statistics(self) -> tuple[str, ...]:
        """The columns that carry them. Further on in the order, a row group has all values."""
        return self.sorted_by[:3]

    def schema(
        self, sources: Sequence[str] = (), format_version: int = FORMAT_VERSION
    ) -> pa.Schema:
        fields = [
            pa.field(
                column.name.replace(SOURCE, source),
                column.type,
                metadata={"description": column.description.replace(SOURCE, source)},
            )
            for column in self.columns
            if column.since <= format_version
            for source in (sources if SOURCE in column.name else [SOURCE])
        ]
        return pa.schema(fields, metadata={"description": self.description})

    def file(self, part: int = 0) -> str:
        return f"{self.name}/part-{part:05d}.parquet"
