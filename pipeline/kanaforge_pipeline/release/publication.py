"""`publication.json`, in a version's folder: how it came there, and which files are its own."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import xxhash

from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.stored_model import read_manifest
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError

PUBLICATION = "publication.json"


@dataclass(frozen=True)
class Publication:
    version: str
    fingerprint: str
    replaces: str | None
    """The version that the gate compared this one with."""
    gate: dict[str, Any]
    """The gate's settings."""
    objections: list[str]
    """Why the gate rejected it, or would have."""
    files: dict[str, int]
    """The size of each other file. Nothing else in the folder is ever deleted."""
    manifest_checksum: str | None = None
    """The manifest holds the other files' checksums. Format 1 has none for the manifest."""

    def write(self, folder: str) -> None:
        files.write_json(files.join(folder, PUBLICATION), asdict(self))

    @classmethod
    def read(cls, folder: str) -> Publication | None:
        """None for a folder that no build of ours has made under this name."""
        try:
            found = cls(**json.loads(files.read_bytes(files.join(folder, PUBLICATION))))
            inside = all(path[0] != "/" and ".." not in path.split("/") for path in found.files)
            return found if inside and folder.endswith(f"/{found.version}") else None
        except FileNotFoundError, NotADirectoryError, ValueError, TypeError, IndexError:
            return None

    def check_sizes(self, folder: str) -> None:
        """Raise a `ModelError` for the first file that is missing or has changed in size."""
        sizes = files.list_files(folder)
        for path, size in self.files.items():
            if sizes.get(path) != size:
                raise ModelError(f"{files.join(folder, path)} is missing or damaged")

    def check_contents(self, folder: str) -> None:
        """Like `check_sizes`, but reads every file and compares its checksum too."""
        self.check_sizes(folder)
        self.check_manifest(folder)
        for path, listed in read_manifest(folder).files.items():
            _check(files.join(folder, path), listed.get("checksum"))

    def check_manifest(self, folder: str) -> None:
        if self.manifest_checksum:
            _check(files.join(folder, layout.MANIFEST), self.manifest_checksum)


def _check(path: str, expected: str | None) -> None:
    try:
        found = checksum(path)
    except FileNotFoundError as error:
        raise ModelError(f"{path} is missing") from error
    if found != expected:
        raise ModelError(f"{path} is damaged: its checksum has changed")


def checksum(path: str) -> str:
    digest = xxhash.xxh3_64()
    with files.open_file(path) as file:
        while chunk := file.read(1 << 24):
            digest.update(chunk)
    return digest.hexdigest()
