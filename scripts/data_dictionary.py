"""Print docs/tables.md from the table declarations in `kanaforge_schemas`."""

import html
import sys

from kanaforge_schemas.catalogue import TABLES
from kanaforge_schemas.table import Table

INTRODUCTION = """\
# Data dictionary

<!-- Generated: python scripts/data_dictionary.py > docs/tables.md -->

Each table is a folder of zstd Parquet files in a model's version folder, such as
`model/current/counts/2gram/*.parquet`. The descriptions below are in the files' metadata too.
Costs are natural logarithms. [data.md](data.md) has recipes.
"""


def data_dictionary() -> str:
    return "\n".join([INTRODUCTION, *map(_section, TABLES)])


def _section(table: Table) -> str:
    lines = [f"## `{table.name}`", "", _escaped(table.description), ""]
    if table.sorted_by:
        order = ", ".join(f"`{name}`" for name in table.sorted_by)
        which = "these columns" if table.statistics == table.sorted_by else "the first three"
        lines += [f"Each file is sorted by {order}, with statistics on {which}.", ""]
    lines += ["| column | type | meaning |", "|---|---|---|"]
    lines += [
        f"| `{column.name}` | `{column.type}` | {_escaped(column.description)} |"
        for column in table.columns
    ]
    return "\n".join([*lines, ""])


def _escaped(description: str) -> str:
    """For Markdown: `<` outside backticks would open a tag, and `|` would end a cell."""
    parts = description.split("`")
    parts[::2] = (html.escape(part, quote=False) for part in parts[::2])
    return "`".join(parts).replace("|", "\\|")


if __name__ == "__main__":
    sys.stdout.buffer.write(data_dictionary().encode())
