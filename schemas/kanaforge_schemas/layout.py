"""Where each file of a model lies. Paths are relative and use `/`, so they suit buckets too."""

import json
import os
from pathlib import Path

from kanaforge_schemas.errors import ModelError

# In the output folder.
CURRENT = "current.json"  # {"version": "<id>"}
CURRENT_LINK = "current"
VERSIONS = "versions"

# In a version's folder, beside the tables.
MANIFEST = "manifest.json"
INDEX = "index.bin"
LICENSES = "licenses"
FALLBACK_REPORT = "reports/fallback.json"
REPORT_PAGE = "reports/index.html"


def user_cache() -> Path:
    """For what can be derived again, and is slow to derive."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "kanaforge")


def parse_current(content: bytes, where: str) -> str:
    """The id of the version that a `current.json` names."""
    try:
        version = json.loads(content)["version"]
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{where} is damaged: it names no version") from error
    if not isinstance(version, str) or version in ("", "..") or Path(version).name != version:
        raise ModelError(f"{where} is damaged: {version!r} is not a version id")
    return version


def find_version(model: str | os.PathLike[str]) -> Path:
    """The absolute folder of one version, given that folder or the output folder above it."""
    folder = Path(model)
    try:
        if (folder / CURRENT).is_file():
            current = folder / CURRENT
            folder = folder / VERSIONS / parse_current(current.read_bytes(), str(current))
        if not folder.is_dir():
            raise ModelError(f"no model at {folder}: there is no such folder")
        if not (folder / MANIFEST).is_file():
            raise ModelError(f"no model at {folder}: it has neither {CURRENT} nor {MANIFEST}")
    except OSError as error:
        raise ModelError(f"cannot read the model at {folder}: {error.strerror}") from error
    return folder.resolve()
