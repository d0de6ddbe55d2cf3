"""Checks a model folder against its manifest, its schemas, and the sums that must agree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.parquet as pq

from kanaforge.model.tables import ModelTables, file_checksum, reading
from kanaforge.tables.count_sums import check_count_sums, check_sentence_sums
from kanaforge.tables.ngram_set import run_starts
from kanaforge.tables.row_groups import Advance
from kanaforge_schemas.catalogue import TABLES
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.tables import (
    CLASS_COSTS,
    CLASSES,
    COSTS,
    COUNTS,
    LEXICON,
    SENTENCES,
    VOCABULARY,
)
from kanaforge_schemas.words import UNKNOWN_ID

_PROBABILITY_TOLERANCE = 1e-4


@dataclass(frozen=True)
class VerifiedProperty:
    name: str
    problems: list[str]


def verify(tables: ModelTables, advance: Advance | None = None) -> list[VerifiedProperty]:
    """The sums are checked only if the files are whole."""
    checks = [
        _run("files match the manifest", partial(check_files, tables)),
        _run("tables match their schemas", partial(_check_schemas, tables)),
    ]
    if not any(check.problems for check in checks):
        checks += [
            _run("counts agree between orders", partial(check_count_sums, tables, advance)),
            _run("sentences add up to the counts", partial(check_sentence_sums, tables, advance)),
            _run("every distribution sums to 1", partial(_check_costs, tables, advance)),
        ]
    return checks


def _run(name: str, check: Callable[[], Iterator[str]]) -> VerifiedProperty:
    problems: list[str] = []
    try:
        problems.extend(check())
    except ModelError as error:
        problems.append(str(error))
    return VerifiedProperty(name, problems)


def check_files(tables: ModelTables) -> Iterator[str]:
    for name, listed in tables.manifest.files.items():
        path = tables.folder / name
        if not path.is_file():
            yield f"{name} is missing"
        elif (size := path.stat().st_size) != listed.get("bytes"):
            yield f"{name} has {size} bytes, and the manifest says {listed.get('bytes')}"
        elif file_checksum(path) != listed.get("checksum"):
            yield f"{name} has been changed: its checksum is not the manifest's"
    for path in sorted(tables.folder.rglob("*.parquet")):
        if (name := path.relative_to(tables.folder).as_posix()) not in tables.manifest.files:
            yield f"{name} is not in the manifest, yet a query over its folder would read it"


def _check_schemas(tables: ModelTables) -> Iterator[str]:
    manifest = tables.manifest
    required = [VOCABULARY, CLASSES, CLASS_COSTS, LEXICON, SENTENCES]
    required += [
        by_order[n] for by_order in (COUNTS, COSTS) for n in by_order if n <= manifest.order
    ]
    for table in TABLES:
        paths = tables.paths(table)
        if not paths and table in required:
            yield f"the manifest lists no file of {table.name}"
        rows = 0
        for path in paths:
            try:
                with reading(path):
                    file = pq.ParquetFile(path)
            except ModelError as error:
                yield str(error)
                break
            rows += file.metadata.num_rows
            if not file.schema_arrow.equals(
                table.schema(manifest.sources, manifest.format_version)
            ):
                yield f"{path} does not have the columns and types of {table.name}"
        else:
            if rows != (listed := manifest.rows.get(table.name, 0)):
                yield f"{table.name} has {rows:,} rows, and the manifest says {listed:,}"


def _check_costs(tables: ModelTables, advance: Advance | None) -> Iterator[str]:
    """A file holds whole histories, each with the share that it leaves to the lower order."""
    words = tables.manifest.rows[VOCABULARY.name]
    for order in range(1, tables.manifest.order + 1):
        table = COSTS[order]
        for path, part in zip(tables.paths(table), tables.parts(table), strict=True):
            *ids, cost, lower_cost, backoff = (column.to_numpy() for column in part.columns)
            if not all(((column >= UNKNOWN_ID) & (column < words)).all() for column in ids):
                yield f"{path} has an id that is not in the vocabulary"
            elif not all(np.isfinite(costs).all() for costs in (cost, lower_cost, backoff)):
                yield f"{path} has a cost that is not finite"
            elif len(part):
                starts = run_starts(ids[:-1]) if order > 1 else [0]
                seen, seen_below = (
                    np.add.reduceat(np.exp(-costs, dtype=float), starts)
                    for costs in (cost, lower_cost)
                )
                totals = seen + np.exp(-backoff[starts]) * (1 - seen_below)
                if wrong := np.count_nonzero(abs(totals - 1) > _PROBABILITY_TOLERANCE):
                    yield f"{path} has {wrong:,} histories whose probabilities do not sum to 1"
            if advance:
                advance(len(part))
