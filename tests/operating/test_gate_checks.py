import pytest

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import score
from kanaforge_pipeline.release.gate.checks import Measures, check
from kanaforge_pipeline.settings import GateSettings


def scores(marks):
    """One case for each mark: `o` is converted right, `x` wrong."""
    return [
        score(Case(f"はし{number}", ("橋",)), ["橋" if mark == "o" else "箸"])
        for number, mark in enumerate(marks)
    ]


def objections(current, new):
    return [each.objection for each in check(current, new, GateSettings()) if each.objection]


def test_a_gain_does_not_make_up_for_a_must_regression():
    current, new = (Measures({}, must={"must.txt": scores(marks)}) for marks in ("oxx", "xoo"))
    assert objections(current, new) == [
        "1 of the must cases in must.txt regressed: はし0 gives 箸 for 橋"
    ]


def test_a_must_case_that_was_wrong_before_is_no_regression():
    same = Measures({}, must={"must.txt": scores("ox")})
    assert objections(same, same) == []


@pytest.mark.parametrize(("right", "rejected"), [(80, False), (68, False), (67, True)])
def test_accuracy_may_fall_by_the_margin_and_no_more(right, rejected):
    current, new = (Measures({}, dev={"d": scores("o" * n + "x" * (100 - n))}) for n in (70, right))
    expected = "exact match on d fell from 70.0% to 67.0% (--max-accuracy-drop is 0.02)"
    assert objections(current, new) == [expected] * rejected


@pytest.mark.parametrize(
    ("bigrams", "rate", "rejected"),
    [(5000, 0.25, False), (5000, 0.26, True), (50, 0.9, False), (0, None, False)],
)
def test_the_unknown_bigram_rate_counts_where_there_is_enough_to_measure(bigrams, rate, rejected):
    assert len(objections(Measures({}, 5000, 0.2), Measures({}, bigrams, rate))) == rejected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a": 1000}, {"a": 700, "added": 5}, []),
        ({"a": 1000, "b": 10}, {"a": 699, "b": 9000}, ["the source a shrank from 1,000 to 699"]),
        ({"a": 1000}, {"b": 1000}, ["the source a is no longer among the sources"]),
        ({"a": 5, "empty": 0}, {"a": 1, "empty": 0}, []),
    ],
)
def test_each_source_is_held_to_its_own_size(before, after, expected):
    found = objections(Measures(before), Measures(after))
    assert [each.partition(" sentences")[0] for each in found] == expected
