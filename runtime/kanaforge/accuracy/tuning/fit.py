"""Fitting weights to all cases, and cross-validating that fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kanaforge.accuracy.tuning import descent
from kanaforge.accuracy.tuning.lists import Floats, Integers, KBestLists, concatenate, pick
from kanaforge.accuracy.tuning.problem import STEP_PRICE, Problem
from kanaforge.weights import RerankingWeights

FOLDS = 5

Search = Callable[[Problem, Sequence[Floats]], list[RerankingWeights]]


@dataclass(frozen=True)
class Rates:
    exact: float
    character_error_rate: float
    word_error_rate: float
    """Without Sudachi, the same as the character error rate."""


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
    *,
    unseen_start: RerankingWeights | None = None,
    tries_clips: bool = True,
    kept: tuple[str, ...] = (),
) -> Fit:
    """Weights near `start` with fewer errors. A must case that `start` gets right stays right.

    If `start` may have been fitted on these cases, give an `unseen_start` to cross-validate from.
    """
    problem = Problem(*_joined(files), start, must, tries_clips, kept=kept)
    lists, numbers = problem.lists, problem.files
    (weights,) = _search(problem, search, [np.ones(len(lists), bool)])
    # By reading, so that a case that occurs twice is never fitted on its twin.
    folds = lists.reading_hashes % FOLDS
    unseen = replace(problem, start=unseen_start or start, must=None)
    fold_weights = _search(unseen, search, [folds != fold for fold in range(FOLDS)])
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


def move_weights(
    files: Mapping[str, KBestLists],
    start: RerankingWeights,
    must: KBestLists | None = None,
    step_price: float = STEP_PRICE,
    kept: tuple[str, ...] = (),
) -> RerankingWeights:
    """The weights of `fit_weights`, without trying clips and without cross-validation."""
    problem = Problem(*_joined(files), start, must, False, step_price, kept)
    return _search(problem, descent.search, [np.ones(len(problem.lists), bool)])[0]


def _joined(files: Mapping[str, KBestLists]) -> tuple[KBestLists, Integers]:
    """All cases, and the number of each one's file."""
    numbers = np.repeat(np.arange(len(files)), [len(each) for each in files.values()])
    return concatenate(list(files.values())), numbers


def _search(
    problem: Problem, search: Search, trainings: Sequence[NDArray[np.bool_]]
) -> list[RerankingWeights]:
    case_weights = [problem.case_weights(training) for training in trainings]
    return [
        _unless_worse(problem, found, each)
        for found, each in zip(search(problem, case_weights), case_weights, strict=True)
    ]


def _unless_worse(
    problem: Problem, found: RerankingWeights, case_weights: Floats
) -> RerankingWeights:
    saved = (case_weights * (problem.start_errors - problem.lists.losses_under(found))).sum()
    return found if saved > 0 else problem.start


def _rates(lists: KBestLists, choices: Integers) -> Rates:
    errors = pick(lists.errors, choices)
    characters = pick(lists.lengths, choices).sum()
    word_errors = pick(lists.word_errors, choices).sum()
    return Rates(
        float((errors == 0).mean()),
        float(errors.sum() / characters),
        float(word_errors / characters),
    )


def rates_under(lists: KBestLists, weights: RerankingWeights) -> Rates:
    return _rates(lists, lists.choices(weights))
