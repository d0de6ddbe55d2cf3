"""Accuracy beside Mozc, with each part of the model switched off in turn.

The model's own weights have seen the test sets, so each row fits its weights anew, from the
neutral ones, and reports cross-validated figures.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from benchmark.bench import Bench, Convert, say
from benchmark.conversion import accuracy_of, timed
from benchmark.tables import Cell, Figure, Table
from kanaforge import Converter, RerankingWeights
from kanaforge.accuracy.scoring import map_batches
from kanaforge.accuracy.tuning import descent
from kanaforge.accuracy.tuning.fit import Search, fit_weights
from kanaforge.accuracy.tuning.lists import PARTS, Floats, KBestLists, concatenate, decode_lists
from kanaforge.accuracy.tuning.problem import Problem
from kanaforge.index.derive import ReadParts, derive_index
from kanaforge.index.file import serialize_index
from kanaforge.model.tables import ModelTables
from kanaforge_schemas import table as schema
from kanaforge_schemas.layout import INDEX
from kanaforge_schemas.tables import CLASS_COSTS
from kanaforge_schemas.traits import TRAIT_NAMES

FEATURE_GROUPS = {
    "rules": ("mixed_numerals", "hiragana_run"),
    "skip-gram": ("skip_gram", "skip_gram_far"),
    "collocations": ("predicate_collocations", "collocations"),
    "character and class n-grams": ("characters", "class_sequence"),
    "spelling traits": TRAIT_NAMES,
}
CLIP_QUANTILE = 0.9
NEUTRAL = RerankingWeights()

Lists = dict[str, KBestLists]


class Rates(NamedTuple):
    exact: float
    character_errors: float
    top10: float | None = None


class Result(NamedTuple):
    by_test_set: list[Rates]
    milliseconds: float


def measure(bench: Bench) -> Iterator[Table]:
    notes = [
        "Weights are refitted for each row and cross-validated; the few source weights are not, "
        "and have seen the test sets. Without orders 3 and 4, the bigrams keep the costs that they "
        "have in the 4-gram model. Time is the mean of `convert` on the held-out readings. A "
        "feature is switched off by its weight, so its row's time may still include it."
    ]
    with bench.peers(notes, "mozc") as peers:
        mozc = _first_answers(bench, peers["mozc"]) if peers else None
    columns = ("exact", "errors", "beside Mozc's", "top 10")
    header = [f"{Path(name).stem}: {column}" for name in bench.test_sets for column in columns]
    table = Table("Accuracy", ["", *header, "time"], notes=notes)
    if mozc:
        table.rows.append(_row("Mozc", mozc, mozc))
    for label, result in _variants(bench):
        say(f"measured {label}")
        table.rows.append(_row(label, result, mozc))
    yield table


def _variants(bench: Bench) -> Iterator[tuple[str, Result]]:
    model = bench.model
    converter = Converter.load(model.folder)
    lists = _decode(bench, converter)
    refit = partial(_refitted, bench, converter)
    yield "kanaforge", refit(lists)

    yield "without orders 3 and 4", _with_index(bench, _derived(bench, model.parts, 2))
    constant = _derived(bench, partial(_constant_class_costs, model), model.manifest.order)
    yield "a constant in place of the class fallback", _with_index(bench, constant)
    yield "equal source weights", _with_index(bench, _with_equal_sources(bench))
    for label, features in FEATURE_GROUPS.items():
        kept = np.ones(len(PARTS))
        kept[[PARTS.index(name) for name in features]] = 0  # the search leaves a constant alone
        without = {name: replace(each, parts=each.parts * kept) for name, each in lists.items()}
        yield f"without {label}", refit(without)

    fallbacks = np.concatenate([each.fallback_costs for each in lists.values()])
    clip = round(float(np.quantile(fallbacks, CLIP_QUANTILE)), 1)
    clipped = RerankingWeights(unknown_bigram_clip=clip)
    yield "no clip on the fallback", refit(lists, NEUTRAL, _keeping_the_clip)
    yield f"the fallback clipped at {clip}", refit(lists, clipped, _keeping_the_clip)
    yield "without reranking", refit(lists, NEUTRAL, _keeping_all_weights)


def _decode(bench: Bench, converter: Converter) -> Lists:
    return {
        name: concatenate(map_batches(partial(decode_lists, converter), cases))
        for name, cases in bench.test_sets.items()
    }


def _refitted(
    bench: Bench,
    converter: Converter,
    lists: Lists,
    start: RerankingWeights = NEUTRAL,
    search: Search = descent.search,
) -> Result:
    fit = fit_weights(lists, start, search=search)
    rates = []
    for name, each in lists.items():
        found = fit.files[name].cross_validated
        top10 = float(((each.errors == 0) & each.present).any(axis=1).mean())
        rates.append(Rates(found.exact, found.character_error_rate, top10))
    converter.weights = fit.weights
    return Result(rates, _milliseconds(bench, timed(converter.convert)))


def _first_answers(bench: Bench, convert: Convert) -> Result:
    found = [accuracy_of(convert, cases) for cases in bench.test_sets.values()]
    rates = [Rates(each.exact, each.character_error_rate) for each in found]
    return Result(rates, _milliseconds(bench, convert))


def _milliseconds(bench: Bench, convert: Convert) -> float:
    readings = bench.readings.short + bench.readings.long
    return fmean(convert(reading)[1] for reading in readings) / 1000


def _with_index(bench: Bench, index: Path) -> Result:
    converter = Converter.from_index(index)
    result = _refitted(bench, converter, _decode(bench, converter))
    index.unlink()
    return result


def _derived(bench: Bench, parts: ReadParts, order: int) -> Path:
    path = bench.work / INDEX
    path.write_bytes(serialize_index(derive_index(parts, order)))
    return path


def _constant_class_costs(
    model: ModelTables, table: schema.Table, columns: Sequence[str] | None
) -> Iterator[pa.Table]:
    """Every pair of classes costs 0, which is the cost of independent ones."""
    for part in model.parts(table, columns):
        if table is CLASS_COSTS:
            zeros = [np.zeros(len(part), np.float32)]
            part = part.set_column(part.column_names.index("cost"), "cost", zeros)
        yield part


def _with_equal_sources(bench: Bench) -> Path:
    config = bench.work / "equal.yml"
    weights = dict.fromkeys(bench.model.manifest.sources, 1)
    config.write_text(json.dumps({"source_weights": weights}))
    return bench.build("equal", f"--config={config}", f"--cache={bench.cache}").model.folder / INDEX


class _OneClip(Problem):
    @cached_property
    def clips(self) -> list[float | None]:
        return [self.start.unknown_bigram_clip]


def _keeping_the_clip(problem: Problem, trainings: Sequence[Floats]) -> list[RerankingWeights]:
    return descent.search(_OneClip(problem.lists, problem.files, problem.start), trainings)


def _keeping_all_weights(problem: Problem, trainings: Sequence[Floats]) -> list[RerankingWeights]:
    return [problem.start] * len(trainings)


def _row(label: str, result: Result, mozc: Result | None) -> list[Cell]:
    cells: list[Cell] = [label]
    for number, (exact, errors, top10) in enumerate(result.by_test_set):
        theirs = mozc.by_test_set[number].character_errors if mozc else None
        cells += [
            Figure(100 * exact, "%"),
            Figure(100 * errors, "%"),
            Figure(errors / theirs, "×") if theirs else None,
            None if top10 is None else Figure(100 * top10, "%"),
        ]
    return [*cells, Figure(result.milliseconds, "ms")]
