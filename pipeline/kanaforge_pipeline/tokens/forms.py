"""A token as the text has it, and a run of sentences as numbered forms."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Form(NamedTuple):
    surface: str
    word: str
    """The spelling that is counted: the surface, or a class such as `<num>`."""
    pos: str
    reading: str
    """In hiragana, or an acronym's letters; empty where the tokenizer does not know it."""
    lemma: str
    """Of a content word; otherwise empty."""


@dataclass
class Tokenized:
    forms: list[Form] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    """Positions in `forms`."""
    offsets: list[int] = field(default_factory=lambda: [0])
    """Sentence i is `tokens[offsets[i]:offsets[i + 1]]`."""
