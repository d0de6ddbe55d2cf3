"""`manifest.json`: what a model was built from, and what it holds."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError

FORMAT_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    version: str
    """The name of the folder under `versions/`."""
    created: str
    """When the build ended, in ISO 8601."""
    order: int
    tokenizer: str
    sources: list[str]
    """Source names, in the order of the `count_<source>` columns."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The build's settings."""
    inputs: list[dict[str, Any]] = field(default_factory=list)
    """Each input file: `source`, `path`, `bytes` and `fingerprint`."""
    accounting: dict[str, Any] = field(default_factory=dict)
    """By source, the files, documents and sentences that were read, kept and dropped, and why."""
    estimation: dict[str, Any] = field(default_factory=dict)
    """`source_weights`, `min_counts`, `discounts`, `counts_of_counts`, `partition_tokens`, and
    `corpus_weights`: reranking weights that no test set has moved."""
    weights: dict[str, float] = field(default_factory=dict)
    """The model's reranking weights, with the keys of `config.yml`."""
    dev: dict[str, Any] = field(default_factory=dict)
    """Accuracy on the `--dev` files, by file name."""
    rows: dict[str, int] = field(default_factory=dict)
    """Row count by table name."""
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By relative path, `bytes` and `checksum` (XXH3-64 in hex) of each table file and index."""
    libraries: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    """By stage, the wall time of its tasks together."""

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1).encode() + b"\n"

    @classmethod
    def from_json(cls, content: bytes, where: str) -> Manifest:
        try:
            values = json.loads(content)
            if values["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{where} has format version {values['format_version']}, and this kanaforge "
                    f"reads up to {FORMAT_VERSION}: upgrade kanaforge"
                )
            for known in fields(cls):
                kind: Any = get_origin(known.type) or known.type
                if not isinstance(values[known.name], kind):
                    raise TypeError(f"{known.name} is not a {kind.__name__}")
            return cls(**{known.name: values[known.name] for known in fields(cls)})
        except KeyError as error:
            raise ModelError(f"{where} is damaged: {error} is missing") from error
        except (ValueError, TypeError) as error:
            raise ModelError(f"{where} is damaged: {error}") from error

    @classmethod
    def read(cls, version_folder: Path) -> Manifest:
        path = version_folder / layout.MANIFEST
        try:
            return cls.from_json(path.read_bytes(), str(path))
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from error

    def checksum(self, folder: Path | str, name: str) -> str:
        """That of one of the files. The folder is for the message, if there is none."""
        listed = self.files.get(name)
        if not isinstance(listed, dict) or not isinstance(listed.get("checksum"), str):
            raise ModelError(
                f"{folder}/{layout.MANIFEST} is damaged: it has no checksum for {name}"
            )
        return str(listed["checksum"])

    def table_files(self, table_name: str) -> list[str]:
        """The relative paths of a table's files, in row order."""
        return sorted(path for path in self.files if path.startswith(f"{table_name}/"))
