"""What the parts share: the options, the test sets, the model and its cold build."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from runpy import run_path
from typing import NamedTuple

from benchmark.processes import Usage, run
from benchmark.readings import Readings, held_out_readings
from kanaforge.accuracy.cases import Case, read_cases
from kanaforge.model.tables import ModelTables

TEST_SETS = ("anthy-dev.txt", "wikipedia-dev.tsv", "everyday-dev.tsv", "words-dev.tsv")
READINGS = 1000
"""Of each length."""

Convert = Callable[[str], tuple[str, float]]
"""From a reading to its surface, and the microseconds that this took."""


class Build(NamedTuple):
    model: ModelTables
    usage: Usage


@dataclass(frozen=True)
class Bench:
    shared: Path
    work: Path
    """Removed when the run ends."""
    given_model: Path | None
    lmplz: str
    corpus: Path | None
    cases: int | None
    times: int
    dictionaries: Sequence[Path] = ()

    @cached_property
    def model(self) -> ModelTables:
        return ModelTables.open(self.given_model) if self.given_model else self.cold_build.model

    @cached_property
    def readings(self) -> Readings:
        return held_out_readings(self.model, self.cases or READINGS)

    @property
    def test_files(self) -> list[Path]:
        return [self.shared / "eval" / name for name in TEST_SETS]

    @property
    def dev_flags(self) -> list[str]:
        return [f"--dev={path}" for path in self.test_files]

    @cached_property
    def test_sets(self) -> dict[str, list[Case]]:
        return {path.name: read_cases(path)[: self.cases] for path in self.test_files}

    @cached_property
    def cold_build(self) -> Build:
        """It fills the cache that later builds use."""
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.build("reference", f"--cache={self.cache}")

    @property
    def cache(self) -> Path:
        return self.work / "cache"

    def build(self, name: str, *options: str) -> Build:
        """Build the reference corpus, or `corpus`, into the output folder of this name."""
        if self.corpus:
            return self.build_sources(name, f"--text={self.corpus}", *options)
        say(f"building {name}")
        usage = run(["bash", self.shared / "tools/reference_build.sh", self.work / name, *options])
        return Build(ModelTables.open(self.work / name), usage)

    def build_sources(self, name: str, *options: str, has_dev: bool = True) -> Build:
        say(f"building {name}")
        output, dev = self.work / name, self.dev_flags if has_dev else []
        usage = run(["kanaforge-pipeline", "build", "--output", output, *dev, *options])
        return Build(ModelTables.open(output), usage)

    @contextmanager
    def peers(self, notes: list[str], *names: str) -> Iterator[dict[str, Convert]]:
        """Those that are installed. Each of the others adds a note."""
        tool = run_path(str(self.shared / "tools/peer_convert.py"))
        with ExitStack() as running:
            found = {}
            for name in names:
                try:
                    found[name] = running.enter_context(tool["PEERS"][name]())
                    found[name]("へんかん")  # start-up is no part of a conversion
                except tool["PeerError"] as error:
                    found.pop(name, None)
                    notes.append(f"Skipped: {error}")
            yield found


def say(activity: str) -> None:
    print(f"benchmark: {activity}", file=sys.stderr, flush=True)
