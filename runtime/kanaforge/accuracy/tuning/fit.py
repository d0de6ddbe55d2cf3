"""Fitting weights to all cases, and cross-validating that fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kanaforge.accuracy.tuning import descent
from kanaforge.accuracy.tuning.lists import Floats, Integers, KBestLists, concatenate, pick
from kanaforge.accuracy.tuning.problem import Problem
from kanaforge.weights import RerankingWeights

FOLDS = 5

Search = Callable[[Problem, Sequence[Floats]], list[RerankingWeights]]


@dataclass(frozen=True)
class Rates:
    exact: float
    character_error_rate: float


@dataclass(frozen=True)
class FileFit:
    cases: int
    start: Rates
    fitted: Rates
    """On the very cases that the weights were fitted to, so too good."""
    cross_validated: Rates
    """Each case under weights that were fitted without it."""
    best_possible: Rates
    """If the best path of every list were chosen: no weights can do better."""


@dataclass(frozen=True)
class Fit:
    weights: RerankingWeights
    files: dict[str, FileFit]


def fit_weights(
    files: Mapping[str, KBestLists],
    start: RerankingWeights,
    must: KBestLists | None = None,
    search: Search = descent.search,
) -> Fit:
    """Weights near `start` with fewer errors. A must case that `start` gets right stays right."""
    lists = concatenate(list(files.values()))
    numbers = np.repeat(np.arange(len(files)), [len(each) for each in files.values()])
    problem = Problem(lists, numbers, start, must)
    # By reading, so that a case that occurs twice is never fitted on its twin.
    folds = lists.reading_hashes % FOLDS
    trainings = [np.ones(len(lists), bool), *(folds != fold for fold in range(FOLDS))]
    case_weights = [problem.case_weights(training) for training in trainings]
    weights, *fold_weights = (
        _unless_worse(problem, found, each)
        for found, each in zip(search(problem, case_weights), case_weights, strict=True)
    )
    choices = {
        "start": lists.choices(start),
        "fitted": lists.choices(weights),
        "cross_validated": np.choose(folds, [lists.choices(each) for each in fold_weights]),
        "best_possible": np.where(lists.present, lists.errors, np.inf).argmin(axis=1),
    }
    return Fit(
        weights,
        {
            name: FileFit(
                len(own),
                **{key: _rates(own, chosen[numbers == number]) for key, chosen in choices.items()},
            )
            for number, (name, own) in enumerate(files.items())
        },
    )


def _unless_worse(
    problem: Problem, found: RerankingWeights, case_weights: Floats
) -> RerankingWeights:
    saved = (case_weights * (problem.start_errors - problem.lists.errors_under(found))).sum()
    return found if saved > 0 else problem.start


def _rates(lists: KBestLists, choices: Integers) -> Rates:
    errors = pick(lists.errors, choices)
    characters = pick(lists.lengths, choices).sum()
    return Rates(float((errors == 0).mean()), float(errors.sum() / characters))
