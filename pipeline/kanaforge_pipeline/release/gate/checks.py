"""The gate's rules: when is a new model so much worse that it must not replace the current one?"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kanaforge.accuracy.changes import Conversions
from kanaforge.accuracy.comparison import compare, paired_difference
from kanaforge.accuracy.metrics import Score
from kanaforge_pipeline.settings import GateSettings

MIN_BIGRAMS = 200
MIN_SENTENCES = 20
"""On less text than these, a rate is chance."""
MIN_LOST_SENTENCES = 10
"""A few sentences fewer is an edit, whatever part of a tiny source they were."""

_ROUNDING = 1e-9
_NAMED_CASES = 3

Kind = Literal[
    "word errors", "unknown bigrams", "unknown words", "size", "exact match", "must cases", "damage"
]
Ratios = Sequence[tuple[int, int]]
"""For each sentence, a numerator and a denominator."""


@dataclass(frozen=True)
class Finding:
    """One figure of both models."""

    subject: str
    current: float | None
    new: float | None
    objection: str | None = None
    kind: Kind = "size"
    scope: str | None = None
    """The source or the test set, for a figure of one."""


@dataclass(frozen=True)
class Verdict:
    compared_with: str | None = None
    """The current version. None for a first build."""
    findings: Sequence[Finding] = ()
    conversions: Conversions | None = None
    sentences: int = 0
    """How many of the current model's sentences both were judged on."""
    counted_sources: Sequence[str] = ()
    """The sources whose sentences among those it had counted, not held out."""
    damage: Sequence[str] = ()
    """What could not be read of the current model."""

    @property
    def objections(self) -> list[str]:
        return [each.objection for each in self.findings if each.objection]


def must_cases(name: str, current: Sequence[Score] | None, new: Sequence[Score]) -> Finding:
    """Without the current model's results, any wrong case may be a regression."""
    if current is None:
        wrong = [f"{each.case.reading} gives {each.surface}" for each in new if not each.right]
        what = "are wrong, and the current model is too damaged to tell whether they were before"
    else:
        wrong = [
            f"{each.after.case.reading} gives {each.after.surface} for {each.before.surface}"
            for each in compare(current, new).regressions
        ]
        what = "regressed"
    examples = ", ".join(wrong[:_NAMED_CASES])
    objection = f"{len(wrong)} of the must cases in {name} {what}: {examples}" if wrong else None
    before = None if current is None else _right(current)
    return Finding(
        f"must cases right in {name}", before, _right(new), objection, "must cases", name
    )


def exact_match(name: str, before: float, after: float, margins: GateSettings) -> Finding:
    objection = None
    if before - after > margins.max_accuracy_drop + _ROUNDING:
        objection = (
            f"exact match on {name} fell from {before:.1%} to {after:.1%} "
            f"(--max-accuracy-drop is {margins.max_accuracy_drop:g})"
        )
    return Finding(f"exact match on {name}", before, after, objection, "exact match", name)


def word_errors(
    sources: Sequence[str], current: Ratios, new: Ratios, margins: GateSettings
) -> Iterator[Finding]:
    """Given each sentence's source, and each model's errors with the sentence's length."""
    for source, before, after in _by_source(sources, current, new):
        if len(before) >= MIN_SENTENCES:
            subject, rise = _subject("word error rate", source), paired_difference(before, after)
            old, now = rise.baseline, rise.baseline + rise.change
            objection = None
            if rise.low > margins.max_error_rise:
                objection = (
                    f"the {subject} rose from {old:.1%} to {now:.1%} "
                    f"(--max-error-rise is {margins.max_error_rise:g})"
                )
            yield Finding(subject, old, now, objection, "word errors", source)


def unknown_bigrams(
    sources: Sequence[str],
    current: Ratios,
    new: Ratios,
    counted_sources: Collection[str],
    margins: GateSettings,
    order: int = 2,
) -> Iterator[Finding]:
    """Given each sentence's source, and each model's unknown bigram tokens with all of them."""
    measure = "unknown-bigram rate" if order == 2 else "unknown-word rate"
    kind: Kind = "unknown bigrams" if order == 2 else "unknown words"
    for source, before, after in _by_source(sources, current, new):
        if sum(tokens for _, tokens in before) >= MIN_BIGRAMS:
            subject = _subject(measure, source)
            rise = paired_difference(before, after)
            old, now = rise.baseline, rise.baseline + rise.change
            # The current model knows the documents of counted sentences. A model of other sound
            # text cannot match it there, so it may lose an eighth of the known bigrams.
            counted = [each in counted_sources for each in sources if source in (None, each)]
            allowance = fmean(counted) * (1 - old) / 8
            objection = None
            if rise.low > max(margins.max_unknown_bigram_rise, allowance):
                objection = (
                    f"the {subject} rose from {old:.1%} to {now:.1%} "
                    f"(--max-unknown-bigram-rise is {margins.max_unknown_bigram_rise:g})"
                )
            yield Finding(subject, old, now, objection, kind, source)


def source_sizes(
    current: Mapping[str, int], new: Mapping[str, int], margins: GateSettings
) -> Iterator[Finding]:
    for name in {**current, **new}:
        before, after = current.get(name, 0), new.get(name, 0)
        lost = before - after
        objection = None
        if lost >= MIN_LOST_SENTENCES and lost > margins.max_source_shrink * before + _ROUNDING:
            objection = (
                f"the source {name} shrank from {before:,} to {after:,} sentences "
                f"(--max-source-shrink is {margins.max_source_shrink:g})"
                if name in new
                else f"the source {name} is no longer among the sources"
            )
        yield Finding(f"sentences of {name}", before, after, objection, "size", name)


def _by_source(
    sources: Sequence[str], current: Ratios, new: Ratios
) -> Iterator[tuple[str | None, Ratios, Ratios]]:
    """All the sentences, then those of each source if there are several."""
    yield None, current, new
    if len(names := sorted(set(sources))) > 1:
        for name in names:
            own = [place for place, source in enumerate(sources) if source == name]
            yield name, [current[place] for place in own], [new[place] for place in own]


def _subject(measure: str, source: str | None) -> str:
    return f"{measure} on {source}" if source else measure


def _right(scores: Sequence[Score]) -> int:
    return sum(each.right for each in scores)
