"""Finds a suppressed word that a path spells out of other words, as 中 and 和する do 中和."""

from collections.abc import Iterable, Sequence

from kanaforge.decoder.query import Placed
from kanaforge.paths import Token


def offending_parts(tokens: Sequence[Token], suppressed: Iterable[Placed]) -> list[Placed]:
    """For each suppressed word that the tokens spell, its least likely part."""
    found = []
    for start, end, surface in suppressed:
        parts = [token for token in tokens if token.start < end and start < token.end]
        # One longer word is another word: 会社 does not spell 会.
        is_spread = not any(surface in part.surface for part in parts)
        if is_spread and surface in "".join(part.surface for part in parts):
            dearest = max(parts, key=lambda part: part.unigram_cost)
            found.append((dearest.start, dearest.end, dearest.surface))
    return found
