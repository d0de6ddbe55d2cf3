"""Minimum-risk training: all weights at once, by descent on a smooth stand-in for the errors.

A case's errors are replaced by their expectation under a softmax of the paths' negated costs.
Being smooth, that also generalises better than the exact count, whose minima are narrow.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanaforge.accuracy.tuning.lists import Floats, KBestLists, from_array
from kanaforge.accuracy.tuning.problem import STEP_PRICE, Problem
from kanaforge.accuracy.tuning.scale import deviations
from kanaforge.weights import RerankingWeights

TEMPERATURE = 0.5
"""In nats: paths this near in cost share a case's probability."""

# Each is tried in turn as the weight of a must case, until no must case breaks.
_MUST_WEIGHTS = (0, 10, 100, 1000, 10000)
_MUST_MARGIN = 0.2
_MAX_ITERATIONS = 100
_TOLERANCE = 0.01
_LEAST_EXPONENT = -50  # Keeps clear of subnormal numbers, which are slow.

Loss = Callable[[Floats], tuple[float, Floats]]
"""From moves, counted in the problem's steps, to a value and its gradient."""


def search(problem: Problem, trainings: Sequence[Floats]) -> list[RerankingWeights]:
    """The fitted weights under each set of case weights."""
    risks = {clip: _Risk(problem, clip) for clip in problem.clips}
    return [_fit(problem, risks, case_weights) for case_weights in trainings]


class _Risk:
    """Expected errors under one clip."""

    def __init__(self, problem: Problem, clip: float | None) -> None:
        lists, self._cases = problem.lists, problem.lists.undecided
        self._terms = self._by_path(
            deviations(lists, np.dstack(_linear_costs(problem, lists, clip)))
        )
        self._absent = self._by_path(np.where(lists.present, 0, np.inf))
        self._errors = self._by_path(lists.losses)
        self._start_costs = self._by_path(deviations(lists, lists.costs(problem.start)[..., None]))[
            0
        ]

    def _by_path(self, values: NDArray[Any]) -> NDArray[np.float32]:
        """With cases as the last axis, a sum over each list is a few whole-row additions."""
        return np.ascontiguousarray(values[self._cases].T, np.float32)

    def __call__(self, moves: Floats, case_weights: Floats) -> tuple[float, Floats]:
        # einsum rather than BLAS, whose sums depend on the number of threads.
        costs = np.einsum("p,pkn->kn", np.r_[1, moves].astype(np.float32), self._terms)
        # The temperature follows the costs' size. Otherwise all weights would grow, only to
        # sharpen the softmax.
        size = np.abs(costs).sum() + 1
        temperature = TEMPERATURE * size / (np.abs(self._start_costs).sum() + 1)
        exponents = (costs + self._absent) / -temperature
        probabilities = np.exp(np.maximum(exponents - exponents.max(axis=0), _LEAST_EXPONENT))
        probabilities /= probabilities.sum(axis=0)
        expected = (probabilities * self._errors).sum(axis=0)
        weights = case_weights[self._cases]
        slopes = (
            probabilities * (expected - self._errors) * weights.astype(np.float32) / temperature
        )
        slopes -= np.sign(costs) * ((slopes * costs).sum() / size)
        gradient = np.einsum("pkn,kn->p", self._terms[1:], slopes).astype(np.float64)
        return float((expected * weights).sum()), gradient


def _linear_costs(problem: Problem, lists: KBestLists, clip: float | None) -> tuple[Floats, Floats]:
    """The paths' costs at the starting weights, and what one step of each weight adds to them."""
    costs = lists.costs(from_array(problem.start_values, clip))
    return costs, lists.clipped_parts(clip) * problem.steps


def _fit(
    problem: Problem, risks: dict[float | None, _Risk], case_weights: Floats
) -> RerankingWeights:
    def loss(clip: float | None, must_weight: float = 0) -> Loss:
        def value_and_gradient(moves: Floats) -> tuple[float, Floats]:
            value, gradient = risks[clip](moves, case_weights)
            value += problem.price(moves, clip)
            gradient += 2 * problem.step_price * moves
            if must_weight:
                shortfall, slope = _must_shortfall(problem, clip, moves)
                return value + must_weight * shortfall, gradient + must_weight * slope
            return value, gradient

        return value_and_gradient

    moves, optima = np.zeros_like(problem.steps), {}
    # The clips' losses curve alike, so each search goes on with what the last has learnt of that.
    inverse_hessian = _first_inverse_hessian(moves)
    for clip in problem.clips:
        optima[clip] = moves = _minimize(loss(clip), moves, inverse_hessian)
    best_clip = min(optima, key=lambda clip: loss(clip)(optima[clip])[0])
    for clip in dict.fromkeys([best_clip, problem.start.unknown_bigram_clip]):
        moves = optima[clip]
        for must_weight in _MUST_WEIGHTS:
            moves = _minimize(loss(clip, must_weight), moves, _first_inverse_hessian(moves))
            weights = problem.weights_at(moves, clip)
            if not problem.breaks_must(weights):
                return weights
    return problem.start


def _must_shortfall(problem: Problem, clip: float | None, moves: Floats) -> tuple[float, Floats]:
    """The squared amounts by which wrong paths come too near each must case's right one."""
    assert problem.must
    costs, shifts = _linear_costs(problem, problem.must, clip)
    costs = costs + np.einsum("nkp,p->nk", shifts, moves)
    right = (np.arange(len(costs)), problem.must.choices(problem.start))
    rivals = (problem.must.errors > 0) & problem.protected[:, None]
    shortfalls = np.maximum(costs[right][:, None] + _MUST_MARGIN - costs, 0) * rivals
    slope = 2 * np.einsum("nk,nkp->p", shortfalls, shifts[right][:, None] - shifts)
    return float((shortfalls**2).sum()), slope


def _first_inverse_hessian(point: Floats) -> Floats:
    return np.eye(len(point)) / (2 * STEP_PRICE)


def _minimize(loss: Loss, point: Floats, inverse_hessian: Floats) -> Floats:
    """BFGS with backtracking (Nocedal and Wright, algorithm 6.1). It updates `inverse_hessian`."""
    value, gradient = loss(point)
    identity = np.eye(len(point))
    for _ in range(_MAX_ITERATIONS):
        step = -inverse_hessian @ gradient
        if -gradient @ step < _TOLERANCE:
            break
        step /= max(1.0, float(np.linalg.norm(step)))
        while (trial := loss(point + step))[0] > value + 1e-4 * (gradient @ step):
            step /= 3
            if -gradient @ step < _TOLERANCE / 100:
                return point
        change = trial[1] - gradient
        if (curvature := change @ step) > 0:
            projection = identity - np.outer(step, change) / curvature
            inverse_hessian[:] = projection @ inverse_hessian @ projection.T
            inverse_hessian += np.outer(step, step) / curvature
        point, (value, gradient) = point + step, trial
    return point
