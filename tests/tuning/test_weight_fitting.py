"""Tuning on made-up k-best lists, whose right answers follow known weights."""

import random
import statistics

import numpy as np
import pytest

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.tuning import descent, grid
from kanaforge.accuracy.tuning.fit import fit_weights
from kanaforge.accuracy.tuning.lists import concatenate, lists_from_paths
from kanaforge.accuracy.tuning.problem import Problem
from kanaforge.accuracy.tuning.scale import SAMPLE_PATHS, scale_sample, scale_statistics
from kanaforge.weights import RerankingWeights
from made_up_paths import FEATURE, cost, path

START = RerankingWeights()
SEARCHES = pytest.mark.parametrize("search", [descent.search, grid.search], ids=["descent", "grid"])


def random_paths(chance):
    paths = [
        path(
            surface,
            unigram=chance.gauss(30, 2),
            bigram=chance.gauss(-5, 2),
            fallbacks=[chance.uniform(-1, 5) for _ in range(chance.randrange(4))],
            ngram=chance.gauss(0, 1),
            tokens=chance.randint(2, 6),
            feature=chance.randrange(3),
        )
        for surface in "一二三四五六"[: chance.randint(1, 6)]
    ]
    return sorted(paths, key=lambda each: each.viterbi_cost)


def made_up(count, truth, seed=0):
    """Lists whose answer is the best path under `truth`, or any path if there is no truth."""
    chance = random.Random(seed)
    found = [random_paths(chance) for _ in range(count)]
    answers = [
        min(paths, key=lambda each: cost(each, truth)) if truth else chance.choice(paths)
        for paths in found
    ]
    cases = [Case(f"{seed}-{number}", (each.surface,)) for number, each in enumerate(answers)]
    return lists_from_paths(cases, found)


@pytest.mark.parametrize("clip", [None, 1.5, -0.5])
def test_arrays_choose_as_the_formula_does(clip):
    truth = RerankingWeights(0.5, 1.5, -0.7, 2, clip, {FEATURE: 1.2})
    lists = concatenate([made_up(100, truth), made_up(50, truth, seed=1)])
    assert lists.errors_under(START).any()
    assert not lists.errors_under(truth).any()


@pytest.mark.parametrize(
    ("search", "truth"),
    [
        (descent.search, RerankingWeights(0.5, 0.6, 0.8, 1.5, features={FEATURE: -1.5})),
        (grid.search, RerankingWeights(0.6, 0.75, 1.2)),
    ],
    ids=["descent", "grid"],
)
def test_fitted_weights_carry_over_to_other_cases(search, truth):
    fit = fit_weights({"dev": made_up(1000, truth)}, START, search=search)
    other = made_up(1000, truth, seed=1)
    assert other.errors_under(fit.weights).sum() < other.errors_under(START).sum() / 2.5
    assert fit.files["dev"].cross_validated.exact == pytest.approx(
        (other.errors_under(fit.weights) == 0).mean(), abs=0.03
    )
    assert fit.files["dev"].best_possible.exact == 1


@SEARCHES
def test_a_clip_is_found_where_it_helps(search):
    lists = made_up(800, RerankingWeights(unknown_bigram_clip=2))
    assert 1 < fit_weights({"dev": lists}, START, search=search).weights.unknown_bigram_clip < 3


@SEARCHES
@pytest.mark.parametrize("count", [1, 6])
def test_a_handful_of_cases_stays_near_the_start(search, count):
    for seed in range(3):
        weights = fit_weights({"dev": made_up(count, None, seed)}, START, search=search).weights
        assert weights.vector == pytest.approx(START.vector, abs=0.35)


@SEARCHES
def test_weights_that_break_a_must_case_are_rejected(search):
    dev = {"dev": made_up(500, RerankingWeights(length_weight=2))}
    long_and_right = [path("正", tokens=4), path("誤", unigram=1, tokens=3)]
    beyond_help = [path("誤"), path("正", unigram=50)]
    must = lists_from_paths([Case("せい", ("正",))] * 2, [long_and_right, beyond_help])
    assert fit_weights(dev, START, search=search).weights.length_weight > 1
    assert 0.2 < fit_weights(dev, START, must, search).weights.length_weight <= 1


def test_cross_validation_never_fits_on_the_case_that_it_scores():
    lists = made_up(200, None)
    seen = []

    def search(problem, trainings):
        seen.extend(np.array(trainings) > 0)
        return [problem.start] * len(trainings)

    fit_weights({"dev": lists, "twins": lists}, START, search=search)
    everything, *folds = seen
    assert everything.all()
    assert ((~np.array(folds)).sum(axis=0) == 1).all()
    assert all((fold[:200] == fold[200:]).all() for fold in folds)


def test_a_large_file_does_not_drown_a_small_one():
    files = [made_up(4000, None), made_up(800, None, seed=1)]
    numbers = np.repeat([0, 1], [4000, 800])
    problem = Problem(concatenate(files), numbers, START)
    weighted = problem.case_weights(np.ones(4800, bool)) * problem.start_errors
    large, small = np.bincount(numbers, weighted)
    assert small == pytest.approx(large, rel=0.2)


def test_the_same_cases_give_the_same_fit():
    truth = RerankingWeights(0.5)
    first, second = (fit_weights({"dev": made_up(300, truth)}, START) for _ in range(2))
    assert first == second
    assert first.weights != START


def test_scale_statistics_of_a_worked_example():
    found = [
        [path("一", unigram=10, bigram=-2, tokens=2), path("二", unigram=13, bigram=-4, tokens=2)],
        [path("一", unigram=20, fallbacks=(1, 3), tokens=3)],
        [path("一", unigram=24, fallbacks=(2,), tokens=7)],
    ]
    scale = scale_statistics(lists_from_paths([Case("いち", ("一",))] * 3, found))
    assert scale["parts"]["unigram_cost"] == pytest.approx(
        {
            "mean": 18,
            "variance": statistics.pvariance([10, 20, 24]),
            "correlation_with_token_count": statistics.correlation([10, 20, 24], [2, 3, 7]),
        }
    )
    assert scale["parts"]["bigram_cost"]["spread_within_list"] == 1
    assert scale["parts"]["ngram_cost"]["correlation_with_token_count"] is None
    assert scale["fallbacks"] == pytest.approx(
        {
            "count": 3,
            "per_path": 1,
            "share_of_paths": 2 / 3,
            "mean_cost": 2,
            "share_of_cost": 6 / 58,
        }
    )


def test_the_sample_for_plots_stays_small():
    sample = scale_sample(made_up(1200, None))
    assert (
        SAMPLE_PATHS / 2 < len(sample["token_count"]) == len(sample["ngram_cost"]) <= SAMPLE_PATHS
    )


def test_cross_validation_starts_from_weights_that_have_not_seen_the_cases():
    files = {"dev": made_up(60, START.updated({"length_weight": 3}))}
    seen = START.updated({"length_weight": 3})
    honest = fit_weights(files, START).files["dev"].cross_validated
    assert fit_weights(files, seen, unseen_start=START).files["dev"].cross_validated == honest
    assert fit_weights(files, seen).files["dev"].cross_validated.exact > honest.exact
