"""Completes the formulas in `set_phrases.tsv`, which a model seldom has seen whole."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kanaforge.paths import Candidate

MIN_TYPED = 3


def set_phrases(typed: str, likeliest: Candidate | None) -> Iterator[Candidate]:
    """Those that the typed kana begin, or that its last words do in the model's best completion."""
    table = _by_beginning()
    written, cost = (likeliest.surface, likeliest.cost) if likeliest else ("", 0.0)
    for start in range(len(typed) - MIN_TYPED + 1):
        for reading, surface in table.get(typed[start:], ()):
            place = written.rfind(surface[:2]) if start else 0
            if place > 0 or not start:
                yield Candidate(written[:place] + surface, typed[:start] + reading, "phrase", cost)


@cache
def _by_beginning() -> dict[str, list[tuple[str, str]]]:
    table: dict[str, list[tuple[str, str]]] = {}
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            reading, surface = line.split("\t")
            for length in range(MIN_TYPED, len(reading)):
                table.setdefault(reading[:length], []).append((reading, surface))
    return table
