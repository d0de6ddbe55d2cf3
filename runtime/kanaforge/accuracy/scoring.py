"""Running a converter over test cases, on all cores."""

from collections.abc import Callable, Sequence

from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import TOP, Score, score
from kanaforge.conversion.batches import map_chunks, usable_cores
from kanaforge.converter import Converter
from kanaforge.presets import DEFAULT_K
from kanaforge.weights import RerankingWeights

Advance = Callable[[int], None]

_BATCH_CASES = 200


def score_cases(
    converter: Converter,
    cases: Sequence[Case],
    weights: RerankingWeights | None = None,
    advance: Advance | None = None,
) -> list[Score]:
    """Score each case's conversion, with the other k best paths as its further candidates."""

    def score_case(case: Case) -> Score:
        surface = converter.convert(case.reading, weights=weights, context=case.context)
        alone = score(case, [surface])
        if alone.right:  # No metric looks past a right answer.
            return alone
        paths = converter.k_best(
            case.reading, k=max(TOP, DEFAULT_K), weights=weights, context=case.context
        )
        return score(case, [surface, *(path.surface for path in paths if path.surface != surface)])

    batches = map_batches(lambda batch: [score_case(case) for case in batch], cases, advance)
    return [each for batch in batches for each in batch]


def map_batches[Result](
    work: Callable[[Sequence[Case]], Result], cases: Sequence[Case], advance: Advance | None = None
) -> list[Result]:
    """`work`'s result for each batch of cases, in order. Threads help: decoding frees the GIL."""
    results: list[Result] = []
    for result in map_chunks(work, cases, _BATCH_CASES, usable_cores()):
        if advance:
            advance(min(_BATCH_CASES, len(cases) - len(results) * _BATCH_CASES))
        results.append(result)
    return results
