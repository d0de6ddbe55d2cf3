"""What the compiled decoder is asked to convert."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

Placed = tuple[int, int, str]
"""A start, an end, and the surface that is written for that stretch."""


class OwnWord(NamedTuple):
    """A lattice entry that is not in the index: a number, a Latin word, a user's word."""

    start: int
    end: int
    surface: str
    word_id: int
    word_class: int
    cost: int
    vector: int = 0
    scored_as: str = ""
    """If given, reranking sees this text in place of the surface. No longer than the reading."""


Offer = tuple[int, Sequence[OwnWord]]
"""A position, and words whose own positions count from there."""


class Query(NamedTuple):
    """Hiragana is converted. Any other character is looked up as written, and kept."""

    text: str
    lookup: str
    """The text in normal form, character for character."""
    words: Sequence[OwnWord] = ()
    written: bytes = b""
    """Empty, or for each character whether it is to be kept even if it is hiragana."""
    boundaries: Sequence[int] = ()
    """Ascending positions that no word crosses."""
    context: int = 0
    """This many characters only steer what follows; must be a boundary, and all `written`."""
    banned: Collection[Placed] = ()
    """Words to leave out of the lattice."""
    offers: Sequence[Offer] = ()
    """More words. Those of one reading are made once, and then offered wherever it occurs."""


class SearchLimits(NamedTuple):
    """How hard to search."""

    k: int
    beam: int
    """States kept at each position."""
    margin: float
    """A state this many nats behind the best at its position is dropped."""
    slack: float
    """An entry is not looked up if n-grams would have to gain more nats to bring it within that."""
    clear_lead: float = math.inf
    """Where only the best surface is wanted, a path this many nats behind is not reranked."""
