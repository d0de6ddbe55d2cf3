"""The content of `current.json`: the current version, and how it came to be so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

REMEMBERED_VERSIONS = 100


@dataclass(frozen=True)
class History:
    """Each list has the latest first."""

    version: str | None = None
    replaced: Sequence[str] = ()
    """The version that the current one replaced, the one that that replaced, and so on."""
    withdrawn: Sequence[str] = ()
    """The versions that rollbacks have left."""
    rolled_back: Sequence[str] = ()
    """The fingerprints of those left since the last publishing, which builds do not repeat."""

    def has_published(self, version: str) -> bool:
        return version in (self.version, *self.replaced, *self.withdrawn)

    def replaced_by(self, version: str) -> History:
        replaced = [each for each in (self.version, *self.replaced) if each and each != version]
        return History(version, replaced[:REMEMBERED_VERSIONS], self.withdrawn)

    def going_back_to(self, version: str, fingerprints: Mapping[str, str]) -> History:
        """`fingerprints` has those of the kept versions."""
        chain = [each for each in (self.version, *self.replaced) if each]
        if version in chain:
            left, replaced = chain[: chain.index(version)], chain[chain.index(version) + 1 :]
            after = History(version, replaced)
        else:  # as when a rollback is undone
            left, after = [each for each in chain[:1] if each > version], self.replaced_by(version)
        rolled_back = {*self.rolled_back, *(fingerprints.get(each, "") for each in left)}
        return replace(
            after,
            withdrawn=[*left, *self.withdrawn][:REMEMBERED_VERSIONS],
            rolled_back=sorted(rolled_back - {"", fingerprints[version]}),
        )
