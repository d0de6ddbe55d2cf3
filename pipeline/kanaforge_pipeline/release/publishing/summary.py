"""The JSON summary that each run leaves in `runs/`."""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from kanaforge_pipeline.release.publishing.output import RUNS, Output
from kanaforge_pipeline.release.publishing.run_ids import is_version, start_time
from kanaforge_pipeline.storage import files

LATEST = "latest"
KEPT_SUMMARIES = 1000

Status = Literal[
    "running",
    "published",
    "unchanged",
    "superseded",
    "rejected",
    "failed",
    "interrupted",
    "dry-run",
]


@dataclass(frozen=True)
class Summary:
    run: str
    """The id of the run, and of the version if it made one."""
    status: Status
    message: str
    current: str | None = None
    """The current version afterwards."""
    started: str = ""
    seconds: float = 0.0
    stage_seconds: dict[str, float] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    checks: list[dict[str, Any]] = field(default_factory=list)
    """What the gate compared."""

    def timed(self) -> Summary:
        started = start_time(self.run)
        seconds = round((datetime.now(UTC) - started).total_seconds(), 1)
        return replace(self, started=started.isoformat(timespec="seconds"), seconds=seconds)

    def save(self, output: Output) -> None:
        files.write_json(_path(output, self.run), asdict(self))
        latest = Summary.read(output, LATEST)
        if latest.run <= self.run if latest else not files.exists(_path(output, LATEST)):
            files.write_json(_path(output, LATEST), asdict(self))

    @classmethod
    def read(cls, output: Output, run: str) -> Summary | None:
        try:
            return cls(**json.loads(files.read_bytes(_path(output, run))))
        except FileNotFoundError, NotADirectoryError, ValueError, TypeError:
            return None


def remove_old_summaries(output: Output) -> None:
    names = files.list_names(output.path(RUNS))
    ours = [name for name in names if name.endswith(".json") and is_version(name[: -len(".json")])]
    files.delete(output.path(RUNS), ours[:-KEPT_SUMMARIES])


def _path(output: Output, run: str) -> str:
    return output.path(RUNS, f"{run}.json")
