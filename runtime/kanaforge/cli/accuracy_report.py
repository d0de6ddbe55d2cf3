"""What `evaluate` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from kanaforge.accuracy.comparison import CONFIDENCE, Change, Comparison, Difference
from kanaforge.accuracy.metrics import Score, summarize
from kanaforge.cli.output import format_table, printable

Role = Literal["test", "should", "must"]

_RATES = {
    "exact": "exact",
    "character error rate": "character_error_rate",
    "top 5": "top5",
    "top 10": "top10",
    "LCS recall": "lcs_recall",
    "word error rate": "word_error_rate",
}


@dataclass(frozen=True)
class FileResult:
    name: str
    role: Role
    scores: list[Score]
    comparison: Comparison | None

    @property
    def wrong(self) -> list[Score]:
        return [score for score in self.scores if not score.right]

    @property
    def must_failures(self) -> int:
        if self.role != "must":
            return 0
        return len(self.comparison.regressions if self.comparison else self.wrong)


def as_json(results: Sequence[FileResult], with_errors: bool) -> dict[str, Any]:
    return {
        "files": [_file_json(result, with_errors) for result in results],
        "total": asdict(summarize(_all_scores(results))),
        "must_failures": sum(result.must_failures for result in results),
    }


def as_text(results: Sequence[FileResult], with_errors: bool) -> str:
    sections = [section for result in results for section in _case_lists(result, with_errors)]
    sections.append(_accuracy_table(results))
    if comparisons := {each.name: each.comparison for each in results if each.comparison}:
        sections.append(_comparison_table(comparisons))
    return "\n\n".join(sections)


def _all_scores(results: Sequence[FileResult]) -> list[Score]:
    return [score for result in results for score in result.scores]


def _file_json(result: FileResult, with_errors: bool) -> dict[str, Any]:
    values = {"file": result.name, "role": result.role, **asdict(summarize(result.scores))}
    if comparison := result.comparison:
        values["comparison"] = {
            "confidence": CONFIDENCE,
            "exact": comparison.exact._asdict(),
            "character_error_rate": comparison.character_error_rate._asdict(),
            "gains": [_change_json(change) for change in comparison.gains],
            "regressions": [_change_json(change) for change in comparison.regressions],
        }
    if with_errors or result.role == "must":
        values["errors"] = [_score_json(score) for score in result.wrong]
    return values


def _score_json(score: Score) -> dict[str, Any]:
    return {
        **score.case._asdict(),
        "surface": score.surface,
        "rank": score.rank,
        "word_errors": score.word_errors,
    }


def _change_json(change: Change) -> dict[str, Any]:
    return {**_score_json(change.after), "baseline_surface": change.before.surface}


def _case_lists(result: FileResult, with_errors: bool) -> Iterator[str]:
    name = printable(result.name)
    if result.comparison and (with_errors or result.role != "test"):
        lists = {"Gains": result.comparison.gains, "Regressions": result.comparison.regressions}
        for title, changes in lists.items():
            rows = [(new.case.reading, old.surface, new.surface) for old, new in changes]
            if rows:
                yield f"{title} in {name}\n" + format_table(("reading", "baseline", "now"), rows)
    if (with_errors or result.role == "must") and result.wrong:
        errors = [
            (score.rank or "-", score.case.answers[0], score.surface, score.case.reading)
            for score in result.wrong
        ]
        header = ("rank", "expected", "converted", "reading")
        yield f"Wrong in {name}\n" + format_table(header, errors, "><")


def _accuracy_table(results: Sequence[FileResult]) -> str:
    groups = [(result.name, result.scores) for result in results]
    if len(results) > 1:
        groups.append(("total", _all_scores(results)))
    totals = [(name, summarize(scores)) for name, scores in groups]
    columns = {
        title: field for title, field in _RATES.items() if getattr(totals[0][1], field) is not None
    }
    rows = [
        (name, f"{total.cases:,}", *(f"{getattr(total, each):.2%}" for each in columns.values()))
        for name, total in totals
    ]
    return format_table(("file", "cases", *columns), rows, "<>")


def _comparison_table(comparisons: dict[str, Comparison]) -> str:
    rows = [
        (
            name,
            len(comparison.gains),
            len(comparison.regressions),
            _points(comparison.exact),
            _points(comparison.character_error_rate),
        )
        for name, comparison in comparisons.items()
    ]
    header = ("file", "gains", "regressions", "exact", "character error rate")
    title = f"Against the baseline, in points, with {CONFIDENCE:.0%} confidence intervals"
    return f"{title}\n{format_table(header, rows, '<>')}"


def _points(difference: Difference) -> str:
    _, change, low, high = (100 * value for value in difference)
    return f"{change:+.2f} [{low:+.2f}, {high:+.2f}]"
