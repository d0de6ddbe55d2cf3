"""What the stages hand on to each other: the names of files, and small sums."""

from dataclasses import dataclass, field
from typing import Any

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import WrittenFile


@dataclass(frozen=True)
class Shard:
    """Some sentences of one source. The three files have one row for each sentence."""

    source: str
    sentences: str
    """Parquet, with the columns `title` and `text` among others. Named by its content."""
    characters: int
    selection: str = ""
    """Parquet, with the columns `counted` and `held_out`. A sentence with neither is dropped."""
    tokens: str = ""
    """Parquet; see `tokenizing.shards`."""


@dataclass(frozen=True)
class BuildState:
    job: Job
    shards: tuple[Shard, ...] = ()
    glosses: tuple[str, ...] = ()
    """Parquet files of the readings that the text itself gives: `surface`, `reading`, `count`."""
    cache_files: tuple[str, ...] = ()
    """Every file under `job.cache` that this run has used."""
    dev_scale: dict[str, Any] = field(default_factory=dict)
    """The scale of each cost part on the `--dev` readings; see `accuracy.tuning.scale`."""
    counted_files: tuple[str, ...] = ()
    held_out_files: tuple[str, ...] = ()
    """The files of the `sentences` table, relative to the model's folder."""
    adjusted_histograms: dict[int, Any] = field(default_factory=dict)
    count_histograms: dict[int, Any] = field(default_factory=dict)
    """By order; see `counting.tables.Counted`."""
    parameters: Any = None
    """The `estimating.parameters.Parameters`, once they are known."""
    written: tuple[WrittenFile, ...] = ()
    """The files of the new model so far."""
    manifest: dict[str, Any] = field(default_factory=dict)
    """The fields of the new model's `Manifest` so far."""

    @property
    def sources(self) -> list[str]:
        return self.job.settings.source_names
