"""One run of the build: its settings and the folders that it writes to."""

from dataclasses import dataclass

from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files


@dataclass(frozen=True)
class Job:
    settings: BuildSettings
    version: str
    """The id that the new model is published under."""
    folder: str
    """Where the new model's files are written. No reader finds them before they are published."""
    scratch: str
    """For this run's intermediate files; removed when it ends."""
    cache: str
    """For files that later runs may reuse. Without `--cache`, a folder under `scratch`."""
    fingerprint: str = ""
    """Of everything that decides the new model's content."""
    replaces: str | None = None
    """The version that was current when the run began."""

    def scratch_file(self, name: str) -> str:
        return files.join(self.scratch, name)
