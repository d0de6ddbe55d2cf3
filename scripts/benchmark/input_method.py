"""What an input method needs: completion, reconversion, and the time of a keystroke."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmark.bench import Bench, Convert, say
from benchmark.tables import Figure, Table
from benchmark.typist import SUGGESTIONS, count_keys
from kanaforge import Converter, Session
from kanaforge.accuracy.cases import read_cases
from kanaforge.paths import PAGE
from kanaforge.text.normalize import normalize
from kanaforge_pipeline.tokens.sudachi import describe, new_tokenizer

SENTENCE_SETS = ("anthy-dev.txt", "wikipedia-dev.tsv", "everyday-dev.tsv")
LEARNT_PHRASES = 100_000
TYPED_READINGS = 150
"""Of each length."""

Pairs = list[tuple[str, str]]
"""Readings with their right answers."""


def measure(bench: Bench) -> Iterator[Table]:
    converter = Converter.load(bench.model.folder)
    sets = {
        name: [
            (normalize(case.reading), normalize(case.answers[0]))
            for case in read_cases(bench.shared / "eval" / name)[: bench.cases]
        ]
        for name in SENTENCE_SETS
    }
    yield keys_saved(converter, sets)
    yield reconversion(converter, sets)
    yield keystrokes(bench)


def keys_saved(converter: Converter, sets: dict[str, Pairs]) -> Table:
    header = ("test set", "romaji keys", "kana keys", "kana and conversion keys")
    table = Table("Keys that completion saves", header)
    for name, cases in sets.items():
        plain, completed = np.sum([count_keys(converter, *case) for case in cases], axis=0)
        table.rows.append((name, *(Figure(100 - 100 * each, "%") for each in completed / plain)))
    table.notes.append(
        f"{SUGGESTIONS} suggestions after each kana, and one key to take one; nothing is learnt. "
        "The target is 30%."
    )
    return table


def reconversion(converter: Converter, sets: dict[str, Pairs]) -> Table:
    tokenizer = new_tokenizer()

    def by_sudachi(text: str) -> str:
        forms = map(describe, tokenizer.tokenize(text))
        return "".join(_sudachi_reading(form.surface, form.reading) for form in forms)

    table = Table("Reconversion")
    for name, cases in islice(sets.items(), 2):  # the third's readings are Sudachi's own
        ours = Figure(_error_percent(converter.reading_of, cases), "%")
        theirs = _error_percent(by_sudachi, cases)
        table.compare(f"character errors on {name}", ours, "Sudachi", theirs, 1)
    table.notes.append("Both leave digits, Latin letters and punctuation as they are.")
    return table


def keystrokes(bench: Bench) -> Table:
    table = Table("A keystroke: conversion, completions and the first page of candidates")
    count = bench.cases or TYPED_READINGS
    readings = [*bench.readings.short[:count], *bench.readings.long[:count]]
    practised = Converter.load(bench.model.folder, history=bench.work / "history")
    learnt = fill_history(practised, [*bench.readings.short, *bench.readings.long], bench.cases)
    converters = {
        "nothing learnt": Converter.load(bench.model.folder),
        f"{learnt:,} learnt phrases": practised,
    }
    with bench.peers(table.notes, "mozc") as peers:
        for label, converter in converters.items():
            _milliseconds(converter, peers.get("mozc"), readings[::10])  # for the first use
            ours, theirs = _milliseconds(converter, peers.get("mozc"), readings)
            for name, statistic in (("mean", fmean), ("p99", _p99)):
                mozc = statistic(theirs) if theirs else None
                table.compare(f"{label}, {name}", Figure(statistic(ours), "ms"), "mozc", mozc, 1)
    table.notes.append(
        f"{len(readings)} readings of held-out text, typed kana by kana into a `Session`. Mozc's "
        "conversion key is timed on what has been typed at each of those keystrokes."
    )
    return table


def _sudachi_reading(surface: str, reading: str) -> str:
    return reading if reading and any(map(str.isalpha, surface)) else surface


def _error_percent(read: Callable[[str], str], cases: Pairs) -> float:
    errors = sum(Levenshtein.distance(read(answer), reading) for reading, answer in cases)
    return 100 * errors / sum(len(reading) for reading, _ in cases)


def fill_history(converter: Converter, readings: list[str], cases: int | None) -> int:
    """Commit sentences of shuffled segments, a tenth of them corrected. Counts the phrases."""
    say("filling a history")
    choose = random.Random(0)
    segments = [each for reading in readings for each in converter.segments(reading)]
    phrases: set[tuple[tuple[str, str], ...]] = set()
    for size in cycle((2, 3, 4)):
        commit = tuple(
            (each.reading, choose.choice(each[:3]) if choose.random() < 0.1 else each.surface)
            for each in choose.choices(segments, k=size)
        )
        converter.learn(commit)
        phrases.update(commit[first : first + n] for first in range(size) for n in (1, 2))
        phrases.add(commit)
        if len(phrases) >= (100 * cases if cases else LEARNT_PHRASES):
            break
    return len(phrases)


def _milliseconds(
    converter: Converter, mozc: Convert | None, readings: list[str]
) -> tuple[list[float], list[float]]:
    ours: list[float] = []
    theirs: list[float] = []
    for reading in readings:
        session = Session(converter)
        for key in reading:
            started = time.perf_counter()
            session.type(key)
            _ = session.surface, session.completions(SUGGESTIONS), session.candidates[:PAGE]
            ours.append(1000 * (time.perf_counter() - started))
        if mozc:
            theirs += [mozc(reading[: end + 1])[1] / 1000 for end in range(len(reading))]
    return ours, theirs


def _p99(times: Sequence[float]) -> float:
    return float(np.percentile(times, 99))
