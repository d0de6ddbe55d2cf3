"""Sentences with the readings that Sudachi gives them: conversion cases that need no labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from kanaforge.accuracy.cases import Case
from kanaforge.text.kana import KANJI, KATAKANA, READING
from kanaforge_pipeline.tokens.forms import Form
from kanaforge_pipeline.tokens.sudachi import tokenize

_NEEDS_A_READING = re.compile(f"[{KANJI}{KATAKANA}{READING}]")


def read_aloud(sentences: Iterable[str]) -> Iterator[list[Form]]:
    """The sentences whose every word can be typed. A form's `reading` is what is typed for it."""
    tokenized = tokenize(sentences)
    forms = [_as_typed(form) for form in tokenized.forms]
    for start, end in pairwise(tokenized.offsets):
        words = [forms[number] for number in tokenized.tokens[start:end]]
        if words and all(word.reading for word in words):
            yield words


def as_case(words: Sequence[Form]) -> Case:
    reading = "".join(word.reading for word in words)
    return Case(reading, ("".join(word.surface for word in words),))


def _as_typed(form: Form) -> Form:
    """Digits, Latin letters and punctuation are typed as they are written."""
    return form if _NEEDS_A_READING.search(form.surface) else form._replace(reading=form.surface)
