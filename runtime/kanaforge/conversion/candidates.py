"""Lists a segment's candidates: real words first, and what is made up on the spot last."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.spellings import (
    Listed,
    SegmentSpellings,
    Stem,
    Window,
    Words,
    spell,
    stems_of,
    surface_of,
)
from kanaforge.decoder.query import SearchLimits
from kanaforge.input.request import Request
from kanaforge.paths import PAGE, Candidate
from kanaforge.user_words.dictionaries.entry import Role
from kanaforge.user_words.parts_of_speech import may_replace, sudachi_pos
from kanaforge.user_words.store import WordList

_FIRST_PAGE_SEARCH = SearchLimits(k=10, beam=12, margin=9.0, slack=7.0)
_WIDE_SEARCH = SearchLimits(k=30, beam=30, margin=14.0, slack=14.0)
_CONTEXT_CHARACTERS = 10


class CandidateFinder:
    def __init__(self, engine: Engine, request: Request, weights: Vector) -> None:
        self.request = request
        self._engine = engine
        self._weights = weights

    def __getstate__(self) -> dict[str, Any]:
        """A result unpickles without the model, which only its further candidates need."""
        state = dict(vars(self))
        if "_engine" in state:
            state["_pickled_engine"] = pickle.dumps(state.pop("_engine"))
        return state

    _pickled_engine: bytes

    @cached_property
    def _engine(self) -> Engine:
        engine: Engine = pickle.loads(self._pickled_engine)
        return engine

    def candidates(self, chosen: Words, before: str, after: str, count: int) -> list[Candidate]:
        """The first `count`. `before` and `after` are the text around the chosen words."""
        typed = self.request.reading[chosen[0].start : chosen[-1].end]
        window = Window(before[-_CONTEXT_CHARACTERS:], typed, after, self.request.reads_katakana)
        search = _FIRST_PAGE_SEARCH if count <= PAGE else _WIDE_SEARCH
        spellings = spell(self._engine, window, search, self._weights)
        reading, kana = spellings.reading, spellings.kana
        suppressed = self._engine.user_words.suppressed(reading)
        found: dict[str, Candidate] = {}
        last_cost = 0.0
        for surface, kind, cost in self._listed(chosen, spellings, found):
            if surface not in found and not (found and surface in suppressed):
                last_cost = last_cost if cost is None else cost
                fields = surface, reading, kana.get(surface, kind), last_cost
                found[surface] = tuple.__new__(Candidate, fields)
                if len(found) == count:
                    break
        return list(found.values())

    def _listed(
        self, chosen: Words, spellings: SegmentSpellings, so_far: dict[str, Candidate]
    ) -> Iterator[Listed]:
        """The order of the list. A surface counts where it comes first."""
        engine, ranked = self._engine, spellings.ranked
        stems: list[Stem] = []
        if engine.history.is_used or engine.user_words.version:
            stems = list(dict.fromkeys(stems_of(chosen, self.request.reading) + spellings.stems))
        personal = [*self._learnt(stems), *self._entries(engine.user_words.personal, stems)]
        general = partial(self._entries, engine.user_words.general, stems)

        surface = surface_of(chosen)
        known = (each for each in chain(personal, ranked, general()) if each[0] == surface)
        yield next(known, (surface, "word", None))
        yield from personal
        last_cost, rare = 0.0, [each for each in ranked if each[1] == "rare"]
        for each in ranked:
            if each[1] in ("word", "number"):
                last_cost = each[2]
                yield each
        for surface, kind, gap in spellings.homophones():
            if kind == "rare":
                rare.append((surface, kind, max(gap, last_cost)))
            elif surface not in so_far:
                yield surface, kind, (last_cost := max(gap, last_cost))
        yield from general()
        costs = {surface: cost for surface, _, cost in ranked}
        yield from ((surface, kind, costs.get(surface)) for surface, kind in spellings.kana.items())
        yield from ((form, "number", None) for form in spellings.number_forms(chosen))
        yield from rare
        extras = engine.extras.candidates(spellings.reading, list(so_far), spellings.ending)
        yield from ((surface, kind, None) for surface, kind in extras)
        yield from ranked

    def _learnt(self, stems: Sequence[Stem]) -> Iterator[Listed]:
        engine = self._engine
        for reading, _, ending in stems:
            for surface in engine.personalizer.preferences.surfaces(reading):
                if surface not in engine.user_words.suppressed(reading):
                    yield surface + ending, "learnt", None

    def _entries(self, words: WordList, stems: Sequence[Stem]) -> Iterator[Listed]:
        for reading, pos, ending in stems:
            entries = words.by_reading.get(reading, ())
            suppressed = self._engine.user_words.suppressed(reading) if entries else ()
            for entry in entries:
                fits = not ending or may_replace(sudachi_pos(entry.pos), pos, "", False)
                if fits and entry.role is not Role.SUGGESTION and entry.surface not in suppressed:
                    yield entry.surface + ending, "user", None
