"""The slots in which the skip-gram sees a word's neighbours.

Four are for the adjacent words. The others are for content words: by side, by rank, and by the
*link*, the word after the left one of the pair, which tells 板は from 板を.
"""

from itertools import product
from typing import NamedTuple

CONTENT_WORDS = 4
"""On each side."""
RANKS = 3
"""The nearest content word, the second, and those beyond."""
LINK_WORDS = 24
"""A function word in one of the first rows of the vectors has that row as its link."""
OTHER_LINK = 0
CONTENT_LINK = LINK_WORDS + 1
LINKS = LINK_WORDS + 2


class Slot(NamedTuple):
    distance: int
    """In words, or in content words if there is a link. Negative to the left."""
    link: int | None


SLOTS = (
    *(Slot(distance, None) for distance in (-1, -2, 1, 2)),
    *(
        Slot(side * rank, link)
        for side, rank, link in product((-1, 1), range(1, RANKS + 1), range(LINKS))
    ),
)
