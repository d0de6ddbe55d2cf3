"""How often generated numbers come out right, and how often converted text stays as it is."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchmark.bench import Bench
from benchmark.generated_numbers import KINDS, number_cases
from benchmark.readings import held_out_sentences
from benchmark.tables import Figure, Table
from kanaforge import Converter
from kanaforge.accuracy.cases import Case
from kanaforge.accuracy.metrics import score

PHRASES = 500
"""Of each kind. Each gives four cases."""
SENTENCES = 5000

_WAYS = {
    "digits, alone": ("digits", True),
    "digits, in a sentence": ("digits", False),
    "kana, alone": ("kana", True),
    "kana, in a sentence": ("kana", False),
}


def measure(bench: Bench) -> Iterator[Table]:
    converter = Converter.load(bench.model.folder)
    yield _numbers(converter, bench.cases or PHRASES)
    yield _pasted(converter, held_out_sentences(bench.model)[: bench.cases or SENTENCES])


def _numbers(converter: Converter, phrases: int) -> Table:
    cases = list(number_cases(phrases))
    surfaces = converter.convert_many(case.reading for case in cases)
    results = defaultdict(list)
    for case, surface in zip(cases, surfaces, strict=True):
        for kind in (case.kind, "all"):
            results[kind, case.typed_in, case.is_alone].append(case.is_right(surface))
    table = Table(f"{len(cases):,} generated numbers that come out right", ("kind", *_WAYS))
    for kind in (*KINDS, "all"):
        shares = (fmean(results[kind, *way]) for way in _WAYS.values())
        table.rows.append((kind, *(Figure(100 * share, "%") for share in shares)))
    return table


def _pasted(converter: Converter, sentences: list[str]) -> Table:
    surfaces = converter.convert_many(sentences)
    scores = [
        score(Case(sentence, (sentence,)), [surface])
        for sentence, surface in zip(sentences, surfaces, strict=True)
    ]
    shares = (
        fmean(not each.right for each in scores),
        fmean(bool(each.word_errors) for each in scores),
    )
    table = Table(
        f"{len(scores):,} held-out sentences, pasted back", ("changed", "with a word error")
    )
    table.rows.append([Figure(100 * share, "%") for share in shares])
    return table
