"""Reads the new index and the `--dev` files; stores fitted weights, accuracy and cost scales.

Workers decode the cases into k-best lists, which are small enough to travel as elements.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from kanaforge.accuracy.cases import Case, parse_cases, short_names
from kanaforge.accuracy.tuning.fit import fit_weights
from kanaforge.accuracy.tuning.lists import KBestLists, concatenate, decode_lists
from kanaforge.accuracy.tuning.scale import scale_sample, scale_statistics
from kanaforge.converter import Converter
from kanaforge_pipeline.release.default_weights import DEFAULT_WEIGHTS
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout

_TASK_CASES = 1000


def plan(state: BuildState) -> list[Task]:
    settings = state.job.settings
    if not settings.dev:
        return []
    tasks: list[Task] = []
    for path in dict.fromkeys([*settings.dev, *settings.must]):
        cases = parse_cases(files.read_bytes(path), path)
        tasks += [
            partial(_decode, state.job.folder, path, cases[start : start + _TASK_CASES])
            for start in range(0, len(cases), _TASK_CASES)
        ]
    return tasks


def _decode(folder: str, path: str, cases: Sequence[Case]) -> tuple[str, KBestLists]:
    with files.local_copy(folder, [layout.INDEX]) as copy:
        return path, decode_lists(Converter.from_index(copy / layout.INDEX), cases)


def collect(state: BuildState, results: list[tuple[str, KBestLists]]) -> BuildState:
    if not results:
        return replace(state, manifest={**state.manifest, "weights": DEFAULT_WEIGHTS.to_dict()})
    settings = state.job.settings
    batches = defaultdict(list)
    for path, lists in results:
        batches[path].append(lists)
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
    return replace(
        state,
        manifest={**state.manifest, "weights": fit.weights.to_dict(), "dev": accuracy},
        dev_scale={**scale_statistics(everything), "sample": scale_sample(everything)},
    )
