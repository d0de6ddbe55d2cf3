"""The index as a file: a line of JSON that lists the arrays, then the arrays as they are in memory.

Opening it needs no Arrow, whose import would take longer than all the rest.
"""

import json
import mmap
import os
from pathlib import Path

import numpy as np
import xxhash

from kanaforge.index.format import INDEX_VERSION, Index
from kanaforge.index.migration import migrate_index
from kanaforge_schemas.errors import ModelError

_ALIGNMENT = 64


class OtherIndexVersionError(ModelError):
    """The index is sound, but a later release of kanaforge wrote it."""


def serialize_index(index: Index) -> bytes:
    return b"".join(_pieces(index))


def index_bytes(index: Index) -> int:
    """The size of its file."""
    return sum(piece.nbytes for piece in _pieces(index))


def _pieces(index: Index) -> list[memoryview]:
    arrays = index.arrays()
    listed = [(name, array.dtype.str, len(array)) for name, array in arrays.items()]
    header = json.dumps({"version": INDEX_VERSION, "arrays": listed, "settings": index.settings})
    parts = [memoryview(f"{header}\n".encode()), *(array.data for array in arrays.values())]
    padding = memoryview(bytes(_ALIGNMENT))
    return [each for part in parts for each in (part, padding[: -part.nbytes % _ALIGNMENT])]


def open_index(path: str | os.PathLike[str], checksum: str | None = None) -> Index:
    """Map an index. The decoder checks no bounds, so only its writer may omit the checksum."""
    try:
        with open(path, "rb") as file:
            is_empty = not os.fstat(file.fileno()).st_size  # which cannot be mapped
            content = b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    if checksum is not None and xxhash.xxh3_64_hexdigest(content) != checksum:
        raise ModelError(
            f"{path} is damaged or belongs to another model: its checksum is not the manifest's. "
            f"Restore it, or delete {Path(path).name} to have it derived from the tables"
        )
    end = content.find(b"\n") + 1
    header = json.loads(content[:end])
    if header["version"] > INDEX_VERSION:
        raise OtherIndexVersionError(f"{path} is from a later release, and needs its tables")
    arrays = {}
    for name, kind, length in header["arrays"]:
        start = end + -end % _ALIGNMENT
        arrays[name] = np.frombuffer(content, kind, length, start)
        end = start + arrays[name].nbytes
    migrate_index(header["version"], arrays, header["settings"])
    return Index.from_arrays(arrays, header["settings"])
