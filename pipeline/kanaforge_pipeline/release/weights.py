"""Reads the new index and the `--dev` files; stores fitted weights, accuracy and cost scales.

Workers decode the cases into k-best lists, which are small enough to travel as elements.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import batched
from typing import Any

from kanaforge.accuracy.cases import Case, parse_cases, short_names
from kanaforge.accuracy.tuning.fit import fit_weights
from kanaforge.accuracy.tuning.lists import KBestLists, concatenate, decode_lists
from kanaforge.accuracy.tuning.scale import scale_sample, scale_statistics
from kanaforge.converter import Converter
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.default_weights import DEFAULT_WEIGHTS
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_schemas import layout

_TASK_CASES = 1000


@dataclass(frozen=True)
class CaseBatch:
    number: int
    path: str
    cases: Sequence[Case]


@dataclass(frozen=True)
class DecodedBatch:
    number: int
    path: str
    lists: KBestLists


@dataclass(frozen=True)
class FittedWeights:
    weights: dict[str, float]
    accuracy: dict[str, Any] = field(default_factory=dict)
    """By `--dev` file."""
    scale: dict[str, Any] = field(default_factory=dict)
    """Of each cost part on the `--dev` readings; see `accuracy.tuning.scale`."""


def list_cases(job: Job, _index: WrittenFile) -> list[CaseBatch]:
    settings = job.settings
    batches: list[CaseBatch] = []
    for path in dict.fromkeys([*settings.dev, *settings.must] if settings.dev else []):
        for cases in batched(parse_cases(files.read_bytes(path), path), _TASK_CASES, strict=False):
            batches.append(CaseBatch(len(batches), path, cases))
    return batches


def decode_cases(job: Job, batch: CaseBatch) -> DecodedBatch:
    converter = Converter.from_index(files.kept_copy(files.join(job.folder, layout.INDEX)))
    return DecodedBatch(batch.number, batch.path, decode_lists(converter, batch.cases))


def choose_weights(job: Job, _index: WrittenFile, decoded: list[DecodedBatch]) -> FittedWeights:
    if not decoded:
        return FittedWeights(DEFAULT_WEIGHTS.to_dict())
    settings = job.settings
    batches = defaultdict(list)
    for batch in sorted(decoded, key=lambda batch: batch.number):
        batches[batch.path].append(batch.lists)
    paths = list(dict.fromkeys(settings.dev))
    dev = {
        name: concatenate(batches[path])
        for name, path in zip(short_names(paths), paths, strict=True)
    }
    must = [lists for path in settings.must for lists in batches[path]]
    fit = fit_weights(dev, DEFAULT_WEIGHTS, concatenate(must) if must else None)
    accuracy = {
        name: {"cases": file.cases, **asdict(file.cross_validated), "untuned": asdict(file.start)}
        for name, file in fit.files.items()
    }
    everything = concatenate(list(dev.values()))
    scale = {**scale_statistics(everything), "sample": scale_sample(everything)}
    return FittedWeights(fit.weights.to_dict(), accuracy, scale)
