"""What the readers hand to the cleaner."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

Markup = Literal["wikitext", "extracted", "aozora", "plain", "annotated"]

Glosses = Counter[tuple[str, str]]
"""How often the text itself gave a surface a reading."""

HOLE = "\ufffc"
"""Stands where words could not be rendered. The sentence around it is dropped."""


@dataclass(slots=True)
class Document:
    """A page, a work, a record, or about 100 lines of plain text."""

    title: str
    text: str
    markup: Markup
    is_page: bool = False
    """Whether a sentence that recurs in many such documents is boilerplate, as on web pages."""
    work: str = ""
    """What the versions of one Aozora work have in common."""
