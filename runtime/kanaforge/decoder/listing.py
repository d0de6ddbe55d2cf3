"""A filled lattice as Python sees it, for what is too rare to need the search's own speed.

The fallback that lets any kana stand as it is is no word: it is neither listed nor removed.
"""

from collections.abc import Collection
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.kanaforge.decoder.memory import Memory

from kanaforge.decoder.query import OwnWord, Placed


def list_words(lattice: Any, whole: bool) -> list[OwnWord]:
    words, memory = [], Memory()
    for number in range(lattice.span_count):
        span = lattice.spans + number
        if span.entries == cython.address(lattice.unknown_kana):
            continue
        for place in range(0 if whole and span.end - span.start < lattice.length else span.count):
            entry = span.entries + place
            surface = _surface(lattice, entry, span, memory)
            values = [entry.word, entry.word_class, entry.cost, entry.vector, ""]
            words.append(tuple.__new__(OwnWord, [span.start, span.end, surface, *values]))
    return words


def remove_words(lattice: Any, banned: Collection[Placed]) -> None:
    """A span is cut at a banned entry, and the entries after it become a span of their own."""
    stretches, memory = {word[:2] for word in banned}, Memory()
    number = 0
    while number < lattice.span_count:
        span = lattice.spans + number
        number += 1
        is_fallback = span.entries == cython.address(lattice.unknown_kana)
        if is_fallback or (span.start, span.end) not in stretches:
            continue
        for place in range(span.count):
            entry = span.entries + place
            if (span.start, span.end, _surface(lattice, entry, span, memory)) in banned:
                rest, span.count = span.count - place - 1, place
                if rest:
                    lattice._add_span(span.start, span.end, entry + 1, rest)
                break


def _surface(lattice: Any, entry: Any, span: Any, memory: Any) -> str:
    size = (entry.length + span.end - span.start) * cython.sizeof(cython.uint)
    text = cython.cast("unsigned int*", memory.reserve(size))
    length = lattice.write_surface(entry, span, text)
    surface: str = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text, length)
    return surface
