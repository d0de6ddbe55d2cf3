"""Word errors beside Mozc's, with each group of features switched off in turn.

The model's own weights have seen the test sets, so each row fits its weights anew, from those that
the corpus alone gave, and reports cross-validated figures.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmark.bench import Bench, say
from benchmark.conversion import accuracy_of
from benchmark.derived_cases import (
    adjective_cases,
    anthy_segments,
    modern_sentences,
    predicate_cases,
)
from benchmark.tables import Cell, Figure, Table
from kanaforge import Converter, RerankingWeights
from kanaforge.accuracy.scoring import map_batches
from kanaforge.accuracy.tuning.fit import Rates, fit_weights, move_weights, rates_under
from kanaforge.accuracy.tuning.lists import PARTS, KBestLists, concatenate, decode_lists
from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge.model.loading import read_corpus_weights
from kanaforge_pipeline.release.default_weights import SELDOM_TESTED

FEATURE_GROUPS = {
    "skip-gram": ("skip_gram",),
    "collocations": ("predicate_collocations", "collocations", "adverb_collocations"),
    "character and class n-grams": ("characters", "class_sequence"),
    "spelling traits": ("rare_script", "kana_for_kanji", "kanji_for_kana", "nonstandard_kanji"),
    "traits of use": ("narrowness", "few_sources", "literary", "short_few_sources"),
    "features of short input": ("short_", "lone_"),
    "features of the edges": ("opening", "closing"),
    "counts of kinds of word": (
        "unseen_",
        "names",
        "addressed_",
        "particles",
        "kana_adverbs",
        "digits",
    ),
    "counts of pairs": ("content_pairs", "adjective_pairs"),
    "rules": ("mixed_numerals", "after_adverb"),
}
"""By the beginnings of the features' names."""
SEGMENTS = "segments"

Lists = dict[str, KBestLists]


def measure(bench: Bench) -> Iterator[Table]:
    converter = Converter.load(bench.model.folder)
    sets = bench.test_sets | {SEGMENTS: anthy_segments(bench.test_files[0])[: bench.cases]}
    lists = {
        name: concatenate(map_batches(partial(decode_lists, converter), cases))
        for name, cases in sets.items()
    }
    names = [Path(name).stem for name in sets]
    notes = ["No weights are fitted on the segments, but on the sentences that they come from."]
    with bench.peers(notes, "mozc") as peers:
        found = [accuracy_of(peers["mozc"], cases) for cases in sets.values()] if peers else []
    mozc = [Rates(a.exact, a.character_error_rate, a.word_error_rate or 0) for a in found]
    unseen = read_corpus_weights(str(bench.model.folder))
    ours = _refitted(lists, unseen)

    table = Table("Accuracy", ["", *names], notes=notes)
    for label, rates in (("Mozc", mozc), ("kanaforge", ours)):
        for field in vars(ours[0]) if rates else ():
            percents = (Figure(100 * getattr(each, field), "%") for each in rates)
            table.rows.append([f"{label}: {field.replace('_', ' ')}", *percents])
    in_top = [((each.errors == 0) & each.present).any(axis=1).mean() for each in lists.values()]
    table.rows.append(["kanaforge: top 10", *(Figure(100 * float(s), "%") for s in in_top)])
    yield table

    table = Table("Word errors" + " beside Mozc's" * bool(mozc), ["", *names])
    table.rows.append(_row("kanaforge", ours, mozc))
    for label, weights in (
        ("fitted on the corpus alone", unseen),
        ("without reranking", RerankingWeights()),
    ):
        table.rows.append(_row(label, [rates_under(e, weights) for e in lists.values()], mozc))
    for label, starts in FEATURE_GROUPS.items():
        say(f"measuring without {label}")
        # The search leaves the weight of a constant alone.
        kept = np.array([not (n in FEATURE_NAMES and n.startswith(starts)) for n in PARTS])
        without = {name: replace(each, parts=each.parts * kept) for name, each in lists.items()}
        table.rows.append(_row(f"without {label}", _refitted(without, unseen), mozc))
    yield table
    yield _predicates(bench, converter)
    yield _default_weights(converter, lists, unseen)


def _default_weights(converter: Converter, lists: Lists, start: RerankingWeights) -> Table:
    files = {name: each for name, each in lists.items() if name != SEGMENTS}
    adjectives = {"adjectives": decode_lists(converter, adjective_cases())}
    others = tuple(part for part in PARTS if part != "skip_gram_adjective")
    start = move_weights(adjectives, start, kept=others)
    weights = move_weights(files, start, kept=SELDOM_TESTED).to_dict()
    rows: list[Sequence[Cell]] = [[key, f"{value:.2f}"] for key, value in weights.items()]
    return Table("Weights for default_weights.py", ["", "fitted"], rows)


def _predicates(bench: Bench, converter: Converter) -> Table:
    cases = predicate_cases(bench.model, modern_sentences(bench.model))
    table = Table("A noun decides its predicate", ["", "cases", "wrong"])
    without = {key: 0 for key in converter.weights.to_dict() if key.startswith("skip_gram")}
    for label, weights in (
        ("kanaforge", converter.weights),
        ("without skip-gram", converter.weights.updated(without)),
    ):
        wrong = sum(case.is_wrong(converter.convert(case.reading, weights)) for case in cases)
        table.rows.append([label, Figure(len(cases)), Figure(wrong)])
    return table


def _refitted(lists: Lists, start: RerankingWeights) -> list[Rates]:
    files = {name: each for name, each in lists.items() if name != SEGMENTS}
    fit = fit_weights(files, start, tries_clips=False, kept=SELDOM_TESTED)
    rates = [file.cross_validated for file in fit.files.values()]
    return [*rates, rates_under(lists[SEGMENTS], fit.weights)]


def _row(label: str, rates: Sequence[Rates], mozc: Sequence[Rates]) -> list[Cell]:
    if not mozc:
        return [label, *(Figure(100 * each.word_error_rate, "%") for each in rates)]
    return [
        label,
        *(
            Figure(ours.word_error_rate / theirs.word_error_rate, "×")
            if theirs.word_error_rate
            else None
            for ours, theirs in zip(rates, mozc, strict=True)
        ),
    ]
