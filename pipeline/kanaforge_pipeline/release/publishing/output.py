"""The output folder: its versions, and which of them is current.

    current.json       names the current version, with its history; replacing it publishes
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
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from typing import Any

from kanaforge_pipeline.release.publication import PUBLICATION, Publication
from kanaforge_pipeline.release.publishing.history import History
from kanaforge_pipeline.release.publishing.run_ids import is_version
from kanaforge_pipeline.storage import files, locks
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.layout import VERSIONS

REJECTED = "rejected"
BUILDING = "building"
RUNS = "runs"
_LISTS = ("replaced", "withdrawn", "rolled_back")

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

    def history(self) -> History:
        if (current := self.current()) is None:
            return History()
        stored = json.loads(files.read_bytes(self.path(layout.CURRENT)))
        lists = {key: stored[key] for key in _LISTS if isinstance(stored.get(key), list)}
        if "replaced" not in lists:
            lists["replaced"] = self._inferred_replaced(current, "rolled_back" in lists)
        return History(stored["version"], **lists)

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

    def make_current(self, history: History) -> None:
        files.write_json(self.path(layout.CURRENT), asdict(history))
        self.link(str(history.version))

    def roll_back(self, to: str | None = None) -> str:
        """Make a kept version current: by default the one that the current one replaced."""
        with self.locked():
            history = self.history()
            kept = {each.version: each for each in self.publications(VERSIONS)}
            to = to or next((each for each in history.replaced if each in self.ids(VERSIONS)), None)
            if to is None:
                raise InputError(f"{self.folder} keeps no version from before the current one")
            if to not in self.ids(VERSIONS):
                known = ", ".join(kept) or "none"
                raise InputError(f"{self.path(VERSIONS)} has no version {to}; it has {known}")
            self._verify(VERSIONS, to)
            fingerprints = {version: each.fingerprint for version, each in kept.items()}
            self.make_current(history.going_back_to(to, fingerprints))
        return to

    def accept(self, version: str | None = None) -> str:
        """Publish a rejected model: by default the newest, unless the current one is newer."""
        with self.locked():
            history, rejected = self.history(), self.ids(REJECTED)
            chosen = version or max(rejected, default="")
            # An interrupted `accept` may have moved it already.
            moved = chosen and files.exists(self.path(VERSIONS, chosen, layout.MANIFEST))
            if chosen not in rejected and not (moved and is_version(chosen)):
                raise InputError(f"{self.path(REJECTED)} has no version {version or 'at all'}")
            if version is None and chosen < (history.version or ""):
                raise InputError(
                    f"the rejected {chosen} is older than the current {history.version}; "
                    f"to publish it all the same, give its id: accept {chosen}"
                )
            self._verify(VERSIONS if moved else REJECTED, chosen)
            if not moved:
                self.shelve(self.path(REJECTED, chosen), VERSIONS, chosen)
            self.make_current(history.replaced_by(chosen))
        return chosen

    def remove(self, shelf: str, publication: Publication) -> None:
        # The manifest goes first, so that nobody loads half a model. `publication.json` goes
        # last, so that the next build can finish an interrupted removal.
        for paths in ([layout.MANIFEST], publication.files, [PUBLICATION]):
            files.delete(self.path(shelf), [f"{publication.version}/{path}" for path in paths])

    def remove_old(self, keep: int, finished: str) -> None:
        """Keep `keep` versions, and as many rejected ones. `finished` is the caller's own run."""
        # Read in this order, a version that another run is just publishing is seen either as
        # under way or as current. That is what makes it safe in a bucket, which has no locks.
        kept, rejected = self.publications(VERSIONS), self.publications(REJECTED)
        under_way = set(self.ids(BUILDING)) - {finished}
        history = self.history()
        previous = history.replaced[:1]
        kept.sort(key=lambda each: (each.version == history.version, each.version in previous))
        for shelf, publications in ((VERSIONS, kept), (REJECTED, rejected)):
            for publication in publications[:-keep]:
                if publication.version not in under_way:
                    self.remove(shelf, publication)

    def link(self, version: str) -> None:
        """Point `current` at a version, on a disk."""
        if not files.is_local(self.folder):
            return
        link = self.path(layout.CURRENT_LINK)
        shelf, _, name = (os.readlink(link) if os.path.islink(link) else "").partition("/")
        if os.path.lexists(link) and not (shelf == VERSIONS and is_version(name)):
            _log.warning("%s is not a link that a build made, so it is left as it is", link)
            return
        draft = f"{link}.{uuid.uuid4().hex}{files.DRAFT_SUFFIX}"
        with suppress(OSError):  # not every file system has links
            os.symlink(f"{VERSIONS}/{version}", draft)
            os.replace(draft, link)

    def _verify(self, shelf: str, version: str) -> None:
        folder = self.path(shelf, version)
        try:
            if (publication := Publication.read(folder)) is None:
                raise ModelError(f"{files.join(folder, PUBLICATION)} is missing or damaged")
            publication.check_contents(folder)
        except ModelError as error:
            raise ModelError(f"cannot make {version} current: {error}") from error

    def _inferred_replaced(self, current: str, rolled_back: bool) -> list[str]:
        """For a `current.json` of format 1, which does not say what the version replaced."""
        kept = self.publications(VERSIONS)
        replaces = {each.version: each.replaces for each in kept}
        # A version that is just being published has replaced nothing yet.
        newest = max(replaces.keys() - set(self.ids(BUILDING)), default=current)
        # `accept` may have put a rejected version over a newer one than it was compared with.
        accepted = not rolled_back and any(
            each.objections for each in kept if each.version == current
        )
        version = newest if accepted and newest > current else replaces.get(current)
        replaced: list[str] = []
        while version and version not in (current, *replaced):
            replaced.append(version)
            version = replaces.get(version)
        return replaced
