"""What an input method needs: completion, reconversion, and the time of a keystroke."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, product
from statistics import fmean
from typing import Any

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
COMPLETED_SENTENCES = 1000
"""Of each set."""
TYPED_READINGS = 60
"""Of each length."""
PASSES = 3

_FIRST_USE = "にほんごをへんかんする"
"""Start-up is no part of a keystroke, here as for Mozc."""
_STATISTICS: dict[str, Callable[[Any], float]] = {
    "mean": fmean,
    "p99": lambda times: float(np.percentile(times, 99)),
}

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
        sample = random.Random(0).sample(cases, min(len(cases), COMPLETED_SENTENCES))
        plain, completed = np.sum([count_keys(converter, *case) for case in sample], axis=0)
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
    load, history = partial(Converter.load, bench.model.folder), bench.work / "history"
    short, long = bench.readings
    learnt = fill_history(load(history=history), [*short, *long], bench.cases)
    histories = {"nothing learnt": None, f"{learnt:,} learnt phrases": history}
    with bench.peers(table.notes, "mozc") as peers:
        for of_one_length in (short, long):
            readings = of_one_length[:TYPED_READINGS]
            passes = defaultdict(list)
            for _ in range(PASSES):
                for label, file in histories.items():
                    passes[label].append(_our_milliseconds(load(history=file), readings))
                if "mozc" in peers:
                    passes["mozc"].append(_peer_milliseconds(peers["mozc"], readings))
            times = {name: np.min(each, axis=0) for name, each in passes.items()}
            for label, (name, statistic) in product(histories, _STATISTICS.items()):
                theirs = statistic(times["mozc"]) if "mozc" in times else None
                measurement = f"up to {fmean(map(len, readings)):.0f} kana, {label}, {name}"
                table.compare(measurement, Figure(statistic(times[label]), "ms"), "mozc", theirs, 1)
    table.notes.append(
        "Readings of held-out text are typed kana by kana into a `Session`, and Mozc's conversion "
        f"key is timed on what has been typed so far. Each time is the least of {PASSES} passes, "
        "and each pass loads the converter anew."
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


def _our_milliseconds(converter: Converter, readings: list[str]) -> list[float]:
    times = []
    for reading in (_FIRST_USE, *readings):
        session = Session(converter)
        for key in reading:
            started = time.perf_counter()
            session.type(key)
            _ = session.surface, session.completions(SUGGESTIONS), session.candidates[:PAGE]
            times.append(1000 * (time.perf_counter() - started))
    return times[len(_FIRST_USE) :]


def _peer_milliseconds(convert: Convert, readings: list[str]) -> list[float]:
    return [convert(each[: end + 1])[1] / 1000 for each in readings for end in range(len(each))]
