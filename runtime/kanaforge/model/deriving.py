"""The index of a model that has only its tables. It is kept in the user's cache folder."""

import json
import os
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq
import xxhash

from kanaforge.index.derive import derive_index
from kanaforge.index.file import open_index, serialize_index
from kanaforge.index.format import INDEX_VERSION, Index
from kanaforge.model.tables import ModelTables, file_checksum, reading
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.tables import COSTS, LEXICON, SENTENCES

KEPT_INDEXES = 3

_NOT_FOR_THE_INDEX = ("counts/", "reports/", SENTENCES.name)


def derived_index(folder: Path, manifest: Manifest) -> Index:
    tables = ModelTables(folder, manifest)
    key = xxhash.xxh3_64_hexdigest(json.dumps([INDEX_VERSION, _check_tables(tables)]).encode())
    cache = layout.user_cache()
    # A kept file is named after what it was derived from, and after its own checksum.
    with suppress(OSError):
        for kept in cache.glob(f"{key}-*.bin"):
            with suppress(ModelError):
                return open_index(kept, kept.stem.removeprefix(f"{key}-"))
    index = derive_index(tables.parts, manifest.order)
    try:
        return open_index(_keep(index, cache, key))  # mapped, so that processes share it
    except OSError, ModelError:
        return index


def _check_tables(tables: ModelTables) -> dict[str, str]:
    """The decoder trusts the ids in these tables, so they must be those that were written."""
    folder, manifest = tables.folder, tables.manifest
    if not manifest.table_files(LEXICON.name):
        raise ModelError(f"the model at {folder} has neither {layout.INDEX} nor a lexicon")
    orders = [order for order, table in COSTS.items() if manifest.table_files(table.name)]
    if manifest.order != max(orders, default=None):
        raise ModelError(f"{folder / layout.MANIFEST} is damaged: its order is not its tables'")
    checksums = {}
    rows: Counter[str] = Counter()
    for name in manifest.files:
        if not name.endswith(".parquet") or name.startswith(_NOT_FOR_THE_INDEX):
            continue
        path = folder / name
        checksums[name] = manifest.checksum(folder, name)
        if file_checksum(path) != checksums[name]:
            raise ModelError(f"{path} is damaged: its checksum is not the manifest's")
        with reading(path):
            rows[name.rpartition("/")[0]] += pq.read_metadata(path).num_rows
    for table in (*rows, *manifest.rows):
        if not table.startswith(_NOT_FOR_THE_INDEX) and rows[table] != manifest.rows.get(table):
            raise ModelError(f"{folder / layout.MANIFEST} is damaged: it misstates {table}")
    return checksums


def _keep(index: Index, cache: Path, key: str) -> Path:
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    content = serialize_index(index)
    path = cache / f"{key}-{xxhash.xxh3_64_hexdigest(content)}.bin"
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.replace(path)
    for old in sorted(cache.glob("*.bin"), key=os.path.getmtime)[:-KEPT_INDEXES]:
        old.unlink(missing_ok=True)
    return path
