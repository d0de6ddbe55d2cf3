"""Grid search over the four main weights and the clip. Feature weights stay as they start."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from kanaforge.accuracy.tuning.lists import TOKEN_COUNT, Floats, pick
from kanaforge.accuracy.tuning.problem import Problem
from kanaforge.weights import FEATURE_KEYS, MAIN_KEYS, RerankingWeights

MOVES = (0, -0.25, 0.25, -0.6, 0.6, -1.5, 1.5)
"""In steps, which come from the scale statistics. Ties go to the earlier, so to the start."""


def search(problem: Problem, trainings: Sequence[Floats]) -> list[RerankingWeights]:
    """The best grid point under each set of case weights, in one pass over the grid."""
    lists = problem.lists
    undecided = lists.undecided
    errors = lists.losses[undecided]
    case_weights = np.array(trainings)[:, undecided]
    axes = [_moves(problem, part) for part in range(len(MAIN_KEYS))]
    best = [problem.start] * len(trainings)
    lowest = np.full(len(trainings), np.inf)
    for clip in problem.clips:
        parts = lists.clipped_parts(clip)[undecided]
        costs = lists.unigram_costs[undecided] + np.einsum("nkp,p->nk", parts, problem.start_values)
        shifts = [parts[..., part] * problem.steps[part] for part in range(len(MAIN_KEYS))]
        for moves, moved_costs in zip(product(*axes), _sweep(costs, shifts, axes), strict=True):
            chosen_errors = pick(errors, moved_costs.argmin(axis=1))
            losses = np.einsum("tn,n->t", case_weights, chosen_errors)
            losses += problem.price(np.array(moves), clip)
            if (losses >= lowest).all():
                continue
            weights = problem.weights_at(np.pad(moves, (0, len(FEATURE_KEYS))), clip)
            if not problem.breaks_must(weights):
                for training in np.flatnonzero(losses < lowest):
                    best[training], lowest[training] = weights, losses[training]
    return best


def _moves(problem: Problem, part: int) -> list[float]:
    """The moves of one weight that have an effect and do not turn a cost into a reward."""
    start, step = problem.start_values[part], problem.steps[part]
    floor = -np.inf if part == TOKEN_COUNT else min(start, 0)
    return [move for move in MOVES if start + move * step >= floor] if step else [0]


def _sweep(costs: Floats, shifts: list[Floats], axes: list[list[float]]) -> Iterator[Floats]:
    """The costs at each point of `product(*axes)`, for about one array addition a point."""
    if not axes:
        yield costs
        return
    for move in axes[0]:
        yield from _sweep(costs + move * shifts[0], shifts[1:], axes[1:])
