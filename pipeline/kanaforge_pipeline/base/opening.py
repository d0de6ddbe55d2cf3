"""Finds the base model, and reads its files with their checksums."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from kanaforge_pipeline.settings import Base, Source
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.reranking_tables import EMBEDDINGS
from kanaforge_schemas.table import Table
from kanaforge_schemas.tables import SENTENCES


class BaseModel:
    """One version's folder, on a disk or in a bucket."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        path = files.join(folder, layout.MANIFEST)
        try:
            self.manifest = Manifest.from_json(files.read_bytes(path), path)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise ModelError(f"no base model at {folder}: {path} is missing") from error

    def read_bytes(self, name: str) -> bytes:
        path = files.join(self.folder, name)
        try:
            content = files.read_bytes(path)
        except FileNotFoundError as error:
            raise ModelError(f"{path} is missing") from error
        if xxhash.xxh3_64_hexdigest(content) != self.manifest.files[name]["checksum"]:
            raise ModelError(f"{path} is damaged: its checksum is not the manifest's")
        return content

    def read_file(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        content = pa.BufferReader(self.read_bytes(name))
        return pq.ParquetFile(content).read(columns, use_threads=False)

    def read(self, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
        names = self.manifest.table_files(table.name)
        return pa.concat_tables(self.read_file(name, columns) for name in names)


def on_base(given: dict[str, Any]) -> dict[str, Any]:
    """Fields of `BuildSettings`, with `base` opened and the base's own for those left out."""
    model = BaseModel(_version_folder(given["base"]))
    manifest, built_with = model.manifest, model.manifest.parameters
    if not manifest.table_files(SENTENCES.name):
        raise InputError(f"{model.folder} is an export, without tables: use the model it came from")
    if given.get("tokenizer", manifest.tokenizer) != manifest.tokenizer:
        raise InputError(f"the base {model.folder} has the tokenizer {manifest.tokenizer}")
    try:
        sources = [*(built_with.get("base") or {}).get("sources", ()), *built_with["sources"]]
        base = Base(
            model.folder,
            manifest.version,
            tuple(Source(each["name"], each["kind"], each["path"]) for each in sources),
            manifest.weights if manifest.rows.get(EMBEDDINGS.name) else None,
        )
        inherited = {
            "tokenizer": manifest.tokenizer,
            "order": manifest.order,
            "holdout": built_with["holdout"],
            "min_count": built_with["min_count"] and tuple(built_with["min_count"]),
        }
        weights = built_with["source_weights"] | given.get("source_weights", {})
    except (KeyError, TypeError) as error:
        raise ModelError(f"the manifest of {model.folder} is damaged: {error!r}") from error
    return inherited | given | {"base": base, "source_weights": weights}


def _version_folder(model: str) -> str:
    if files.is_local(model):
        return str(layout.find_version(model))
    if files.exists(current := files.join(model, layout.CURRENT)):
        version = layout.parse_current(files.read_bytes(current), current)
        return files.join(model, layout.VERSIONS, version)
    return model
