"""How near conversions come to the right answers. Both sides are compared in NFKC."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from kanaforge.accuracy.cases import Case
from kanaforge.text.sudachi import sudachi_function

TOP = 10
"""The longest list of candidates that a metric looks at."""


class Score(NamedTuple):
    """One case's result, measured against the answer that the conversion is nearest to."""

    case: Case
    surface: str
    errors: int
    length: int
    common: int
    """The length of the longest common subsequence."""
    rank: int | None
    """Where the first right candidate stands, from 1."""
    word_errors: int | None = None
    """`errors` with other spellings of the same words forgiven; None without Sudachi."""

    @property
    def right(self) -> bool:
        return self.errors == 0


@dataclass(frozen=True)
class Accuracy:
    """Rates are fractions. Those of characters are a sum over the sum of the answers' lengths."""

    cases: int
    exact: float
    character_error_rate: float
    top5: float
    top10: float
    lcs_recall: float
    word_error_rate: float | None


def comparable(text: str) -> str:
    # Plain NFKC rather than the model's normal form, so that figures compare with other tools'.
    return unicodedata.normalize("NFKC", text)


def nearest_answer(surface: str, answers: Sequence[str]) -> tuple[int, str]:
    """The edit distance to the answer with the lowest error rate, and that answer."""
    if len(answers) == 1:
        return Levenshtein.distance(surface, answers[0]), answers[0]
    return min(
        ((Levenshtein.distance(surface, answer), answer) for answer in answers),
        key=lambda pair: pair[0] / len(pair[1]),
    )


def count_word_errors(surface: str, answers: Sequence[str], errors: int) -> int | None:
    """The smaller of `errors` and the edit distance between both sides' standard spellings."""
    if (standard_spelling := sudachi_function("standard_spelling")) is None:
        return None
    if not errors:
        return 0
    standard = standard_spelling(surface)
    return min(errors, *(Levenshtein.distance(standard, standard_spelling(a)) for a in answers))


def score(case: Case, candidates: Sequence[str]) -> Score:
    """Score a case's candidates, of which the first is the conversion."""
    answers = [comparable(answer) for answer in case.answers]
    surface = comparable(candidates[0])
    errors, answer = nearest_answer(surface, answers)
    ranks = (rank for rank, each in enumerate(candidates, start=1) if comparable(each) in answers)
    common = LCSseq.similarity(surface, answer)
    word_errors = count_word_errors(surface, answers, errors)
    return Score(case, candidates[0], errors, len(answer), common, next(ranks, None), word_errors)


def summarize(scores: Sequence[Score]) -> Accuracy:
    characters = sum(each.length for each in scores)
    word_errors = [each.word_errors for each in scores if each.word_errors is not None]

    def hit_rate(top: int) -> float:
        return sum(each.rank is not None and each.rank <= top for each in scores) / len(scores)

    return Accuracy(
        cases=len(scores),
        exact=hit_rate(1),
        character_error_rate=sum(each.errors for each in scores) / characters,
        top5=hit_rate(5),
        top10=hit_rate(TOP),
        lcs_recall=sum(each.common for each in scores) / characters,
        word_error_rate=sum(word_errors) / characters if word_errors else None,
    )
