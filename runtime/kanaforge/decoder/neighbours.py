"""Which words the skip-gram looks at around a word, in reranking and in training alike."""

from typing import Any

from kanaforge.index import slots
from kanaforge.index.format import Kind

CONTENT_WORDS, RANKS = slots.CONTENT_WORDS, slots.RANKS
LINK_WORDS, LINKS = slots.LINK_WORDS, slots.LINKS
OTHER_LINK, CONTENT_LINK = slots.OTHER_LINK, slots.CONTENT_LINK
ADJACENT_SLOTS = 4
MAX_DISTANCE = 24
FUNCTION_KINDS = 1 << Kind.PARTICLE | 1 << Kind.SYMBOL | 1 << Kind.NUMERAL
LINK_KINDS = FUNCTION_KINDS | 1 << Kind.HELPER  # the commonest helper verbs, such as する


def link_of(row: int, kind: int) -> int:
    """A word's link, given its row of the vectors. Content words have `CONTENT_LINK`."""
    if 0 < row <= LINK_WORDS and LINK_KINDS >> kind & 1:
        return row
    return OTHER_LINK if FUNCTION_KINDS >> kind & 1 else CONTENT_LINK


def list_neighbours(links: Any, count: int, target: int, found: Any) -> int:
    """Write the neighbours of one of `count` words, and give their number."""
    total = 0
    for side in range(2):
        step, rank = 2 * side - 1, 0
        for distance in range(1, MAX_DISTANCE):
            position = target + step * distance
            if not 0 <= position < count or rank == CONTENT_WORDS:
                break
            if distance <= 2:
                found[total].position, found[total].rank = position, 0
                found[total].slot = 2 * side + distance - 1
                total += 1
            if links[position] == CONTENT_LINK and links[target] == CONTENT_LINK:
                group = side * RANKS + min(rank, RANKS - 1)
                rank += 1
                link = links[min(position, target) + 1]
                found[total].position, found[total].rank = position, rank
                found[total].slot = ADJACENT_SLOTS + group * LINKS + link
                total += 1
    return total
