import pytest

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import score
from kanaforge_pipeline.release.gate import checks
from kanaforge_pipeline.settings import GateSettings

MARGINS = GateSettings()


def scores(marks):
    """One case for each mark: `o` is converted right, `x` wrong."""
    return [
        score(Case(f"はし{number}", ("橋",)), ["橋" if mark == "o" else "箸"])
        for number, mark in enumerate(marks)
    ]


def objections(findings):
    return [each.objection.partition(" (--")[0] for each in findings if each.objection]


def test_a_gain_does_not_make_up_for_a_must_regression():
    assert objections([checks.must_cases("must.txt", scores("oxx"), scores("xoo"))]) == [
        "1 of the must cases in must.txt regressed: はし0 gives 箸 for 橋"
    ]


def test_a_wrong_must_case_passes_only_if_it_is_known_to_have_been_wrong():
    assert not checks.must_cases("must.txt", scores("ox"), scores("ox")).objection
    assert not checks.must_cases("must.txt", None, scores("oo")).objection
    assert "はし1 gives 箸" in checks.must_cases("must.txt", None, scores("ox")).objection


@pytest.mark.parametrize(("exact", "rejected"), [(0.8, False), (0.68, False), (0.67, True)])
def test_accuracy_may_fall_by_the_margin_and_no_more(exact, rejected):
    expected = "exact match on d fell from 70.0% to 67.0% (--max-accuracy-drop is 0.02)"
    assert checks.exact_match("d", 0.7, exact, MARGINS).objection == (
        expected if rejected else None
    )


@pytest.mark.parametrize(
    ("sentences", "unknown", "held_out", "rejected"),
    [
        (50, 24, True, False),
        (50, 26, True, True),
        (1, 90, True, False),
        (0, 90, True, False),
        (50, 29, False, False),
        (50, 31, False, True),
    ],
)
def test_the_unknown_bigram_rate_counts_where_there_is_enough_to_measure(
    sentences, unknown, held_out, rejected
):
    current, new = [(20, 100)] * sentences, [(unknown, 100)] * sentences
    found = checks.unknown_bigrams(
        ["a"] * sentences, current, new, () if held_out else ["a"], MARGINS
    )
    assert len(objections(found)) == rejected


def test_a_rise_that_may_be_chance_is_no_objection():
    current, new = [(1, 20)] * 30, [(1, 20)] * 29 + [(20, 20)]
    (finding,) = checks.word_errors(["a"] * 30, current, new, MARGINS)
    assert finding.new > finding.current + MARGINS.max_error_rise and not finding.objection


def test_a_large_source_does_not_hide_a_small_one():
    sources, current = ["large"] * 980 + ["small"] * 20, [(1, 20)] * 1000
    found = checks.word_errors(sources, current, current[:980] + [(5, 20)] * 20, MARGINS)
    assert objections(found) == ["the word error rate on small rose from 5.0% to 25.0%"]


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
    found = objections(checks.source_sizes(before, after, MARGINS))
    assert [each.partition(" sentences")[0] for each in found] == expected
