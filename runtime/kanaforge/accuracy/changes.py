"""The conversions that differ between two models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import comparable

Outcome = Literal["regression", "gain"] | None


@dataclass(frozen=True)
class ChangedConversion:
    reading: str
    old: str
    new: str
    outcome: Outcome
    """None unless the case has an answer, and exactly one of the models gives it."""


@dataclass(frozen=True)
class Conversions:
    compared: int
    changed: int
    gains: int
    regressions: int
    changes: list[ChangedConversion]
    """Regressions first, then gains."""


def changed_conversions(
    cases: Sequence[Case], old: Iterable[str], new: Iterable[str], limit: int | None = None
) -> Conversions:
    """Given each model's conversions of the cases. `limit` bounds the list, not the counts."""
    changes = [
        ChangedConversion(case.reading, before, after, _outcome(case, before, after))
        for case, before, after in zip(cases, old, new, strict=True)
        if before != after
    ]
    outcomes = [change.outcome for change in changes]
    changes.sort(key=lambda change: ("regression", "gain", None).index(change.outcome))
    gains, regressions = outcomes.count("gain"), outcomes.count("regression")
    return Conversions(len(cases), len(changes), gains, regressions, changes[:limit])


def _outcome(case: Case, before: str, after: str) -> Outcome:
    answers = set(map(comparable, case.answers))
    was_right, is_right = comparable(before) in answers, comparable(after) in answers
    return None if was_right == is_right else "gain" if is_right else "regression"
