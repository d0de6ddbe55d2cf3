import math
from unittest.mock import ANY

import numpy as np
import pytest

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.comparison import compare
from kanaforge.accuracy.metrics import Accuracy, Score, score, summarize


def test_a_worked_example():
    scores = [
        score(Case("3じ", ("３時",)), ["3時"]),
        score(Case("あめがふる", ("雨が降る",)), ["飴がふる", "雨が降る"]),
        score(Case("き", ("木",)), ["黄色木", *"気期機器記", "木"]),
        score(Case("こども", ("子供", "子ども")), ["小ども"]),
    ]
    assert [(each.errors, each.length, each.common, each.rank) for each in scores] == [
        (0, 2, 2, 1),
        (2, 4, 2, 2),
        (2, 1, 1, 7),
        (1, 3, 2, None),
    ]
    assert summarize(scores) == Accuracy(4, 1 / 4, 5 / 10, 2 / 4, 3 / 4, 7 / 10, ANY)


def scores_with(errors, lengths):
    case = Case("あ", ("亜",))
    return [Score(case, "", int(e), int(n), 0, None) for e, n in zip(errors, lengths, strict=True)]


def test_gains_and_regressions_are_changes_of_rightness():
    comparison = compare(
        scores_with([0, 1, 2, 0, 3], [4] * 5), scores_with([1, 0, 0, 0, 1], [4] * 5)
    )
    assert [change.before.errors for change in comparison.gains] == [1, 2]
    assert [change.after.errors for change in comparison.regressions] == [1]
    assert comparison.exact[:2] == pytest.approx((0.4, 0.2))
    assert comparison.character_error_rate[:2] == pytest.approx((0.3, -0.2))


def test_the_interval_agrees_with_a_paired_bootstrap():
    random = np.random.default_rng(0)
    lengths = random.integers(5, 40, 500)
    before = random.binomial(lengths, 0.05)
    after = np.where(random.random(500) < 0.3, random.binomial(lengths, 0.03), before)
    draws = random.integers(0, 500, (4000, 500))
    comparison = compare(scores_with(before, lengths), scores_with(after, lengths))
    for found, changes in [
        (comparison.character_error_rate, (after - before)[draws].sum(1) / lengths[draws].sum(1)),
        (comparison.exact, ((after == 0) * 1 - (before == 0))[draws].mean(1)),
    ]:
        low, high = np.quantile(changes, [0.025, 0.975])
        assert (found.low, found.high) == pytest.approx((low, high), abs=0.05 * (high - low))


def test_one_case_gives_no_bounds():
    assert compare(scores_with([1], [2]), scores_with([0], [2])).exact[2:] == (-math.inf, math.inf)


def test_word_errors_forgive_another_spelling_but_not_another_word():
    pytest.importorskip("sudachipy")
    case = Case("はしをわたってください", ("橋を渡って下さい",))
    spelling, word = score(case, ["橋を渡ってください"]), score(case, ["箸を渡ってください"])
    assert (spelling.errors, spelling.word_errors) == (2, 0)
    assert (word.errors, word.word_errors) == (3, 1)
    assert summarize([spelling, word]).word_error_rate == 1 / 16
