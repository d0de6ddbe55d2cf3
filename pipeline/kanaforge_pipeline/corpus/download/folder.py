"""The folder of one source. New files stay hidden until they can all replace the old ones."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kanaforge_pipeline.storage import files


@dataclass(frozen=True)
class CorpusFolder:
    path: Path

    def draft(self, name: str) -> Path:
        """Where a file is written until it is verified. A build does not read hidden folders."""
        self._drafts.mkdir(parents=True, exist_ok=True)
        return self._drafts / f"{name}{files.DRAFT_SUFFIX}"

    def kept(self, name: str) -> Path:
        """Where a hidden file stays for later downloads."""
        (self.path / ".kept").mkdir(parents=True, exist_ok=True)
        return self.path / ".kept" / name

    def holds(self, edition: str) -> bool:
        """Whether the last download was of this edition, and its files are still there."""
        held, sizes = self._read_record()
        paths = {self.path / name: size for name, size in sizes.items()}
        return held == edition and all(p.is_file() and p.stat().st_size == paths[p] for p in paths)

    def publish(self, edition: str, names: Sequence[str]) -> None:
        """Move these drafts in, and remove the files of the download before, and no others."""
        sizes = {name: self.draft(name).stat().st_size for name in names}
        for name in self._read_record()[1].keys() - sizes.keys():
            (self.path / name).unlink(missing_ok=True)
        files.write_json(str(self._record), {"edition": edition, "files": sizes})
        for name in names:
            self.draft(name).replace(self.path / name)
        self.discard_drafts()

    def discard_drafts(self) -> None:
        shutil.rmtree(self._drafts)

    def _read_record(self) -> tuple[str, dict[str, int]]:
        try:
            record = json.loads(self._record.read_bytes())
            return record["edition"], {Path(name).name: n for name, n in record["files"].items()}
        except FileNotFoundError, ValueError, KeyError:
            return "", {}

    @property
    def _drafts(self) -> Path:
        return self.path / ".unfinished"

    @property
    def _record(self) -> Path:
        return self.path / ".downloaded.json"
