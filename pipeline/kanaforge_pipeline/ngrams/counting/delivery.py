"""Puts count tables into a folder of their own, for those who want no model."""

import re
from dataclasses import dataclass

from kanaforge_pipeline.corpus.selection.selection import Accounting
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.storage import files
from kanaforge_schemas.words import MAX_ORDER

_PART = re.compile(r"part-\d+\.parquet")


@dataclass(frozen=True)
class DeliveredCounts:
    paths: list[str]


def deliver_counts(job: Job, counted: CountedNgrams, _accounting: Accounting) -> DeliveredCounts:
    """They replace an earlier run's."""
    output = job.settings.output
    names = sorted(file.path.removeprefix("counts/") for file in counted.files)
    files.copy_files(files.join(job.folder, "counts"), output, names)
    earlier = {
        f"{order}gram/{name}"
        for order in range(1, MAX_ORDER + 1)
        for name in files.list_names(files.join(output, f"{order}gram"))
        if _PART.fullmatch(name)
    }
    files.delete(output, earlier.difference(names))
    return DeliveredCounts([files.join(output, name) for name in names])


def clear_scratch(job: Job, delivered: DeliveredCounts) -> list[str]:
    """A step of its own, so that a repeated delivery still finds its files."""
    files.delete_folder(job.scratch)
    return delivered.paths
