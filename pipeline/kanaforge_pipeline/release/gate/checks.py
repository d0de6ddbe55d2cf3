"""The gate: is a new model so much worse than the current one that it must not replace it?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kanaforge.accuracy.comparison import compare
from kanaforge.accuracy.metrics import Score
from kanaforge_pipeline.settings import GateSettings

MIN_HELD_OUT_BIGRAMS = 200
"""With fewer, the unknown-bigram rate is chance."""
MIN_LOST_SENTENCES = 10
"""A few sentences fewer is an edit, whatever part of a tiny source they were."""

_ROUNDING = 1e-9
_NAMED_CASES = 3


@dataclass(frozen=True)
class Measures:
    """What the gate knows of one model."""

    source_sizes: Mapping[str, int]
    """Sentences kept, by source."""
    held_out_bigrams: int = 0
    unknown_bigram_rate: float | None = None
    dev: Mapping[str, Sequence[Score]] = field(default_factory=dict)
    must: Mapping[str, Sequence[Score]] = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    subject: str
    current: float
    new: float
    objection: str | None


@dataclass(frozen=True)
class Verdict:
    checks: Sequence[Check] = ()


def check(current: Measures, new: Measures, margins: GateSettings) -> list[Check]:
    return [
        *(_must(name, scores, new.must[name]) for name, scores in current.must.items()),
        *(_dev(name, scores, new.dev[name], margins) for name, scores in current.dev.items()),
        *_unknown_bigrams(current, new, margins),
        *(
            _source(name, size, new.source_sizes.get(name), margins)
            for name, size in current.source_sizes.items()
        ),
    ]


def _must(name: str, current: Sequence[Score], new: Sequence[Score]) -> Check:
    lost = compare(current, new).regressions
    examples = ", ".join(
        f"{each.after.case.reading} gives {each.after.surface} for {each.before.surface}"
        for each in lost[:_NAMED_CASES]
    )
    objection = f"{len(lost)} of the must cases in {name} regressed: {examples}" if lost else None
    return Check(f"must cases right in {name}", _right(current), _right(new), objection)


def _dev(name: str, current: Sequence[Score], new: Sequence[Score], margins: GateSettings) -> Check:
    before, after = _right(current) / len(current), _right(new) / len(new)
    objection = None
    if before - after > margins.max_accuracy_drop + _ROUNDING:
        objection = (
            f"exact match on {name} fell from {before:.1%} to {after:.1%} "
            f"(--max-accuracy-drop is {margins.max_accuracy_drop:g})"
        )
    return Check(f"exact match on {name}", before, after, objection)


def _unknown_bigrams(current: Measures, new: Measures, margins: GateSettings) -> Iterator[Check]:
    before, after = current.unknown_bigram_rate, new.unknown_bigram_rate
    measured = min(current.held_out_bigrams, new.held_out_bigrams) >= MIN_HELD_OUT_BIGRAMS
    if before is None or after is None or not measured:
        return
    objection = None
    if after - before > margins.max_unknown_bigram_rise + _ROUNDING:
        objection = (
            f"the unknown-bigram rate rose from {before:.1%} to {after:.1%} "
            f"(--max-unknown-bigram-rise is {margins.max_unknown_bigram_rise:g})"
        )
    yield Check("unknown-bigram rate", before, after, objection)


def _source(name: str, before: int, after: int | None, margins: GateSettings) -> Check:
    lost = before - (after or 0)
    objection = None
    if lost >= MIN_LOST_SENTENCES and lost > margins.max_source_shrink * before + _ROUNDING:
        objection = (
            f"the source {name} is no longer among the sources"
            if after is None
            else f"the source {name} shrank from {before:,} to {after:,} sentences "
            f"(--max-source-shrink is {margins.max_source_shrink:g})"
        )
    return Check(f"sentences of {name}", before, after or 0, objection)


def _right(scores: Sequence[Score]) -> int:
    return sum(each.right for each in scores)
