"""Keeps what each piece of input yielded, so that it is cleaned only once.

Data files are named by their content. A piece's entry lists them and is written last.
"""

import json
import unicodedata
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

import kanaforge.text.kana
import kanaforge.text.normalize
from kanaforge_pipeline.corpus.formats.detection import suffix_of
from kanaforge_pipeline.corpus.sources.pieces import Piece
from kanaforge_pipeline.settings import TokenizerName
from kanaforge_pipeline.storage import files

_CLEANING_LIBRARIES = ("babel", "pyromark", "selectolax", "sudachidict_core")


@dataclass
class CleanedPiece:
    """What one piece yielded. It holds no path and no source name."""

    shards: list[tuple[str, int]] = field(default_factory=list)
    """File name and characters."""
    glosses: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    lines: int = 0
    fate_counts: dict[str, int] = field(default_factory=dict)
    """See `accounting`."""

    @property
    def data_files(self) -> list[str]:
        return [*(name for name, _ in self.shards), *self.glosses, *self.rejected]


@dataclass(frozen=True)
class SentenceCache:
    root: str

    def path(self, name: str) -> str:
        return files.join(self.root, "sentences", name)

    def save_table(self, table: pa.Table) -> str:
        sink = pa.BufferOutputStream()
        pq.write_table(
            table,
            sink,
            compression="zstd",
            compression_level=-1,
            use_dictionary=["title", "document", "work"],
            write_statistics=False,
        )
        content = memoryview(sink.getvalue())
        name = _data_name(content)
        files.write_bytes(self.path(name), content)
        return name

    def save_entry(self, name: str, entry: CleanedPiece) -> None:
        files.write_bytes(self.path(name), _serialize(entry))

    def load_entry(self, name: str) -> CleanedPiece | None:
        """None unless the entry and all its files are there and undamaged."""
        if not files.exists(self.path(name)):
            return None
        content = files.read_bytes(self.path(name))
        try:
            entry = CleanedPiece(**json.loads(content)["entry"])
        except ValueError, TypeError, KeyError:
            return None
        is_whole = content == _serialize(entry) and all(map(self._is_whole, entry.data_files))
        return entry if is_whole else None

    def _is_whole(self, name: str) -> bool:
        path = self.path(name)
        return files.exists(path) and _data_name(files.read_bytes(path)) == name


def entry_name(piece: Piece, tokenizer: TokenizerName) -> str:
    """A hash of everything that the piece's sentences depend on."""
    options = asdict(piece.source) | dict.fromkeys(["name", "path", "weight", "credit"])
    ranges = [
        (part.file.fingerprint, part.file.size, part.start, part.end, suffix_of(part.file.path))
        for part in piece.ranges
    ]
    key = json.dumps([cleaner_version(), tokenizer, options, ranges])
    return f"{xxhash.xxh3_128_hexdigest(key.encode())}.json"


@cache
def cleaner_version() -> str:
    """A hash of the code that reads and cleans, so that a change to it renews the cache."""
    reading = Path(__file__).parent
    code = [
        *sorted(reading.glob("*.py")),
        *sorted(reading.with_name("formats").glob("*.py")),
        *sorted(reading.with_name("cleaning").glob("*.py")),
        *sorted(reading.with_name("cleaning").glob("*.tsv")),
        Path(kanaforge.text.kana.__file__),
        Path(kanaforge.text.normalize.__file__),
    ]
    content = b"".join(path.read_bytes() for path in code)
    versions = [unicodedata.unidata_version, *map(version, _CLEANING_LIBRARIES)]
    return xxhash.xxh3_64_hexdigest(content + " ".join(versions).encode())


def _data_name(content: bytes | memoryview) -> str:
    return f"{xxhash.xxh3_128_hexdigest(content)}.parquet"


def _serialize(entry: CleanedPiece) -> bytes:
    checksum = xxhash.xxh3_64_hexdigest(json.dumps(asdict(entry)).encode())
    return json.dumps({"checksum": checksum, "entry": asdict(entry)}).encode()
