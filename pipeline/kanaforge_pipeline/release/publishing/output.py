"""The output folder: its versions, and which of them is current.

    current.json       names the current version; replacing it is what publishes
    current            a link to that version, on a disk
    versions/<id>/     passed the gate
    rejected/<id>/     did not
    building/<id>/     a run that is under way
    runs/<id>.json     each run's summary

Anything else in the folder belongs to someone else, and is never touched.
"""

import json
import logging
import os
import uuid
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any

from kanaforge_pipeline.release.publishing.publication import PUBLICATION, Publication
from kanaforge_pipeline.release.publishing.run_ids import is_version
from kanaforge_pipeline.storage import files, locks
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.layout import VERSIONS

REJECTED = "rejected"
BUILDING = "building"
RUNS = "runs"
_ROLLED_BACK = "rolled_back"

_log = logging.getLogger(__name__)


class Output:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, *names: str) -> str:
        return files.join(self.folder, *names)

    def locked(self) -> AbstractContextManager[bool]:
        return locks.locked(self.folder)

    def current(self) -> str | None:
        path = self.path(layout.CURRENT)
        try:
            return layout.parse_current(files.read_bytes(path), path)
        except FileNotFoundError:
            return None

    def rolled_back(self) -> list[str]:
        """The fingerprints of the versions that a rollback to the current one has left behind."""
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
            return list(json.loads(files.read_bytes(self.path(layout.CURRENT)))[_ROLLED_BACK])
        return []

    def ids(self, shelf: str) -> list[str]:
        """What looks like ours in `versions`, `rejected` or `building`, oldest first."""
        return [name for name in files.list_names(self.path(shelf)) if is_version(name)]

    def publications(self, shelf: str) -> list[Publication]:
        found = (Publication.read(self.path(shelf, version)) for version in self.ids(shelf))
        return [publication for publication in found if publication]

    def describe_versions(self) -> list[dict[str, Any]]:
        current = self.current()
        listed = [
            {
                "version": each.version,
                "state": "current" if each.version == current else state,
                "objections": each.objections,
            }
            for shelf, state in ((VERSIONS, "kept"), (REJECTED, "rejected"))
            for each in self.publications(shelf)
        ]
        return sorted(listed, key=lambda each: str(each["version"]))

    def shelve(self, source: str, shelf: str, version: str) -> None:
        """Move a finished model into `versions` or `rejected`. Readers find it by its manifest."""
        files.move_folder(source, self.path(shelf, version), last=layout.MANIFEST)

    def make_current(self, publication: Publication, rolled_back: Sequence[str] = ()) -> None:
        if damage := publication.damage(self.path(VERSIONS, publication.version)):
            raise ModelError(f"cannot make {publication.version} current: {damage}")
        history = {_ROLLED_BACK: rolled_back} if rolled_back else {}
        files.write_json(self.path(layout.CURRENT), {"version": publication.version, **history})
        if files.is_local(self.folder):
            self._link(publication.version)

    def roll_back(self, to: str | None = None) -> str:
        with self.locked():
            kept = {each.version: each for each in self.publications(VERSIONS)}
            to = to or self._previous(kept)
            if to not in kept:
                known = ", ".join(kept) or "none"
                raise InputError(f"{self.path(VERSIONS)} has no version {to}; it has {known}")
            left = [each.fingerprint for each in kept.values() if each.version > to]
            self.make_current(kept[to], left)
        return to

    def accept(self, version: str | None = None) -> str:
        with self.locked():
            rejected = {each.version: each for each in self.publications(REJECTED)}
            version = version or max(rejected, default=None)
            if version is None or version not in rejected:
                raise InputError(f"{self.path(REJECTED)} has no version {version or 'at all'}")
            if damage := rejected[version].damage(self.path(REJECTED, version)):
                raise ModelError(f"cannot accept {version}: {damage}")
            self.shelve(self.path(REJECTED, version), VERSIONS, version)
            self.make_current(rejected[version])
        return version

    def remove(self, shelf: str, publication: Publication) -> None:
        # First it stops being a model; last it stops being ours to delete.
        for paths in ([layout.MANIFEST], publication.files, [PUBLICATION]):
            files.delete(self.path(shelf), [f"{publication.version}/{path}" for path in paths])

    def remove_old(self, keep: int, finished: str) -> None:
        """Keep `keep` versions, and as many rejected ones. `finished` is the caller's own run."""
        # Read in this order, a version that another run is just publishing is seen either as
        # under way or as current. That is what makes it safe in a bucket, which has no locks.
        kept, rejected = self.publications(VERSIONS), self.publications(REJECTED)
        under_way = set(self.ids(BUILDING)) - {finished}
        current = self.current()
        previous = next((each.replaces for each in kept if each.version == current), None)
        kept.sort(key=lambda each: (each.version == current, each.version == previous))
        for shelf, publications in ((VERSIONS, kept), (REJECTED, rejected)):
            for publication in publications[:-keep]:
                if publication.version not in under_way:
                    self.remove(shelf, publication)

    def _previous(self, kept: dict[str, Publication]) -> str:
        current = self.current() or ""
        if current in kept and (replaced := kept[current].replaces) in kept:
            return str(replaced)
        if earlier := [version for version in kept if version < current]:
            return earlier[-1]
        raise InputError(f"{self.folder} keeps no version from before the current one")

    def _link(self, version: str) -> None:
        link = self.path(layout.CURRENT_LINK)
        shelf, _, name = (os.readlink(link) if os.path.islink(link) else "").partition("/")
        if os.path.lexists(link) and not (shelf == VERSIONS and is_version(name)):
            _log.warning("%s is not a link that a build made, so it is left as it is", link)
            return
        draft = f"{link}.{uuid.uuid4().hex}{files.DRAFT_SUFFIX}"
        with suppress(OSError):  # not every file system has links
            os.symlink(f"{VERSIONS}/{version}", draft)
            os.replace(draft, link)
