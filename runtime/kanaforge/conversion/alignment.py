"""Lines a reading up with one given surface, word by word."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kanaforge.decoder.query import OwnWord, Placed
from kanaforge.text.kana import HIRAGANA

# In nats, beside the lexicon's words.
_KEPT_KANA_COST = 20.0
_NEW_WORD_COST = 25.0

_LONGEST_NEW_READING = 24
_NO_HIRAGANA = re.compile(f"[^{HIRAGANA}]{{1,40}}")
_MAX_PLACES = 5_000
"""Pairs of a position in the reading and one in the surface. A sentence needs a few hundred."""


def aligned_words(words: Iterable[OwnWord], length: int, surface: str) -> set[Placed]:
    """The words on some path that reads `length` characters and writes exactly `surface`."""
    written_by: dict[int, set[int]] = defaultdict(set, {0: {0}})
    steps = []
    for start, end, text in sorted({word[:3] for word in words}):
        for written in written_by[start]:
            if surface.startswith(text, written):
                written_by[end].add(written + len(text))
                steps.append((start, end, text, written))

    aligned = set()
    reaches_the_end = {(length, len(surface))}
    for start, end, text, written in reversed(steps):
        if (end, written + len(text)) in reaches_the_end:
            reaches_the_end.add((start, written))
            aligned.add((start, end, text))
    return aligned


def split_into_words(
    reading: str, surface: str, words: Iterable[tuple[Placed, float]]
) -> list[Placed]:
    """The cheapest way to write a reading as a surface, out of these words and new ones.

    A new word has no hiragana, so the kana around it shows where it ends. If even that fails, as
    for a shortcut, the whole is one word.
    """
    by_start: list[list[tuple[int, str, float]]] = [
        [(start + 1, kana, _KEPT_KANA_COST)] for start, kana in enumerate(reading)
    ]
    for (start, end, text), cost in words:
        if text in surface:
            by_start[start].append((end, text, cost))
    by_start.append([])
    # After a new word, a known one must go on, or the surface must end.
    initials = [{text[0] for _, text, _ in each} or {""} for each in by_start]

    def steps(start: int, written: int) -> Iterator[tuple[int, str, float]]:
        yield from (step for step in by_start[start] if surface.startswith(step[1], written))
        run = _NO_HIRAGANA.match(surface, written)
        for stop in range(written + 1, run.end() + 1) if run else ():
            for end in range(start + 1, min(start + _LONGEST_NEW_READING, len(reading)) + 1):
                if surface[stop : stop + 1] in initials[end]:
                    length = end - start + stop - written
                    yield end, surface[written:stop], _NEW_WORD_COST + length

    came_from: dict[tuple[int, int], Placed] = {}
    queue: list[tuple[float, tuple[int, int], Placed]] = [(0.0, (0, 0), (0, 0, ""))]
    place = goal = len(reading), len(surface)
    while queue and goal not in came_from and len(came_from) < _MAX_PLACES:
        cost, (start, written), word = heapq.heappop(queue)
        if (start, written) not in came_from:
            came_from[start, written] = word
            for end, text, more in steps(start, written):
                heapq.heappush(queue, (cost + more, (end, written + len(text)), (start, end, text)))
    if goal not in came_from:
        return [(0, len(reading), surface)]
    backwards = []
    while place != (0, 0):
        backwards.append(word := came_from[place])
        place = word[0], place[1] - len(word[2])
    return backwards[::-1]
