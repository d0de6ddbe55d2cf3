"""`publication.json`, in a version's folder: how it came there, and which files are its own."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from kanaforge_pipeline.storage import files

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

    def damage(self, folder: str) -> str | None:
        """The first file that is missing or has changed in size."""
        sizes = files.list_files(folder)
        damaged = (path for path, size in self.files.items() if sizes.get(path) != size)
        return next((f"{files.join(folder, path)} is missing or damaged" for path in damaged), None)
