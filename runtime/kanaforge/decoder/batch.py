"""Converts several queries without the GIL, since regaining it can take as long as one query."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.decoder import Decoder
from cython.cimports.kanaforge.decoder.memory import Memory

from kanaforge.decoder.query import Query, SearchLimits


def best_surfaces(
    decoders: list[Any], queries: list[Query], search: SearchLimits, weights: tuple[float, ...]
) -> list[str]:
    """`Decoder.best_surface` for each query, each with a decoder of its own."""
    count, memory = len(queries), Memory()
    if count > len(decoders):
        raise ValueError("each query needs a decoder")
    loaded = cython.cast("void**", memory.reserve(count * cython.sizeof(cython.p_void)))
    for place in range(count):
        decoder = decoders[place]
        decoder._load(queries[place], search, weights)
        loaded[place] = cython.cast(cython.p_void, decoder)
    with cython.nogil:
        for place in range(count):
            cython.cast(Decoder, loaded[place])._choose()
    surfaces = []
    for place in range(count):
        decoder = decoders[place]
        surfaces.append(decoder.path.text_between(decoder.context, decoder.path.length))
    return surfaces
