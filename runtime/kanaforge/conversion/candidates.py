"""Lists a segment's candidates: real words first, and what is made up on the spot last."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.grouping import is_function_word
from kanaforge.conversion.number_forms import number_forms
from kanaforge.decoder.query import SearchLimits
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.layout import lay_out
from kanaforge.input.request import Request
from kanaforge.input.typed_text import compose_kana
from kanaforge.paths import Candidate, Token
from kanaforge.text.kana import to_hiragana, to_katakana
from kanaforge.text.word_classes import NUMERAL_POS
from kanaforge.user_words.dictionaries.entry import Role
from kanaforge.user_words.parts_of_speech import INFLECTING, may_replace, sudachi_pos
from kanaforge.user_words.store import WordList
from kanaforge_schemas.words import UNKNOWN_ID

_FIRST_PAGE_SEARCH = SearchLimits(k=12, beam=12, margin=10.0, slack=8.0)
_WIDE_SEARCH = SearchLimits(k=30, beam=30, margin=14.0, slack=14.0)
_CONTEXT_CHARACTERS = 12
_NO_STEMS = ("助", "接頭辞", NUMERAL_POS)

# In nats.
PLAUSIBLE_GAP = 3.0
"""So close behind the best, any words may have been meant."""
ATTESTED_GAP = 9.0
"""Up to here, words that the corpus has side by side may have been."""
RARE_GAP = 4.5
"""Behind its commonest homophone, a noun that the corpus hardly has is likelier a slip."""

Words = Sequence[Token]
Listed = tuple[str, str, float | None]
"""A surface, its kind, and its cost if the model has one for it."""


class Ranked(NamedTuple):
    """One way to write a segment, as the search has found it."""

    surface: str
    cost: float
    """Behind the best."""
    words: Words


class Stem(NamedTuple):
    """The first words of a segment, for which one other word can stand."""

    reading: str
    last: Token
    ending: str
    """What follows them, as written."""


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

    def candidates(
        self, chosen: Words, before: str, following: Words, count: int
    ) -> list[Candidate]:
        """The first `count`. `before` and `following` are what stands around the chosen words."""
        segment = _SegmentCandidates(
            self._engine, self.request, self._weights, chosen, before, following
        )
        return segment.first(count)


class _SegmentCandidates:
    def __init__(
        self,
        engine: Engine,
        request: Request,
        weights: Vector,
        chosen: Words,
        before: str,
        following: Words,
    ) -> None:
        self._engine, self._weights, self._chosen = engine, weights, chosen
        self._typed = request.reading
        start, self._end = chosen[0].start, chosen[-1].end
        self._reading = self._hiragana(start, self._end)
        self._kana = {to_katakana(self._reading): "katakana", self._reading: "hiragana"}
        # The segment is converted again between its neighbours, which stay as they are.
        last = following[-1].end if following else self._end
        spans = {self._end: (last, _surface(following))} if following else {}
        before, boundaries = before[-_CONTEXT_CHARACTERS:], [self._end] if following else []
        self._layout = lay_out(
            Request(request.reading, start, last, before, boundaries, spans, request.reads_katakana)
        )
        self._query = engine.queries.laid_out(self._layout)
        self._following = len(_surface(following))
        self._found: dict[str, Candidate] = {}

    def first(self, count: int) -> list[Candidate]:
        user_words, found = self._engine.user_words, self._found
        suppressed = user_words.suppressed(self._reading) if user_words.version else ()
        if user_words.version:
            stretch = self._layout.open_stretches[0]
            banned = self._engine.personalizer.banned(self._query.lookup, *stretch)
            self._query = self._query._replace(banned=banned)
        last_cost = 0.0
        for surface, kind, cost in self._listed():
            if surface not in found and not (found and surface in suppressed):
                last_cost = last_cost if cost is None else cost
                kind = self._kana.get(surface, kind)
                found[surface] = Candidate(surface, self._reading, kind, last_cost)
                if len(found) == count:
                    break
        return list(found.values())

    def _listed(self) -> Iterator[Listed]:
        """The order of the list. A surface counts where it comes first."""
        engine = self._engine
        ranked = self._rank(_FIRST_PAGE_SEARCH)
        best = ranked[0]
        stems = self._stems(self._chosen, best.words)
        kinds = [self._kind(each, best) for each in ranked]
        personal = [*self._learnt(stems), *self._entries(engine.user_words.personal, stems)]
        general = list(self._entries(engine.user_words.general, stems))
        modelled: list[Listed] = [
            (each.surface, kind, each.cost) for each, kind in zip(ranked, kinds, strict=True)
        ]

        chosen = _surface(self._chosen)
        known = (each for each in (*personal, *modelled, *general) if each[0] == chosen)
        yield next(known, (chosen, "word", None))
        yield from personal
        likely = [each for each in modelled if each[1] in ("word", "number")]
        yield from likely
        rare: list[Listed] = []
        for each in self._homophones(self._stems(best.words), likely[-1][2] or 0 if likely else 0):
            if each[1] == "rare":
                rare.append(each)
            else:
                yield each
        yield from general
        costs = {each.surface: each.cost for each in ranked}
        yield from ((kana, "", costs.get(kana)) for kana in reversed(self._kana))
        numbers = _number_forms([self._chosen, *(each.words for each in ranked)])
        yield from ((form, "number", None) for form in numbers)
        yield from (each for each in modelled if each[1] == "rare")
        yield from rare
        extras = engine.extras.candidates(self._reading, list(self._found), _ending(best.words))
        yield from ((surface, kind, None) for surface, kind in extras)
        yield from modelled
        yield from ((each.surface, "compound", each.cost) for each in self._rank(_WIDE_SEARCH))

    def _rank(self, search: SearchLimits) -> list[Ranked]:
        """By the model alone: what the user prefers is listed before these anyway."""
        engine, end = self._engine, self._end
        paths = engine.ranked(self._query, search, self._weights)
        return [
            Ranked(
                path[0][: len(path[0]) - self._following],
                path[2] - paths[0][2],
                [word for word in engine.tokens(path, self._layout) if word.start < end],
            )
            for path in paths
        ]

    def _kind(self, each: Ranked, best: Ranked) -> str:
        words = each.words
        if each.surface in self._kana and any(word.word_id == UNKNOWN_ID for word in words):
            return "compound"  # kana keeps its rank only where the corpus writes it
        if each.cost <= PLAUSIBLE_GAP:
            return "number" if words[0].pos == NUMERAL_POS else "word"
        if len(words) == 1 or _surface(words[1:]) == _ending(best.words):
            stem = words[0]
            homophones = self._engine.lexicon.homophones(self._hiragana(stem.start, stem.end))
            gap = stem.unigram_cost - homophones[0].cost / UNITS_PER_NAT if homophones else 0
            return self._word_kind(stem.word_id, stem.pos, gap)
        if each.cost <= ATTESTED_GAP and _unattested(words) <= _unattested(best.words):
            return "number" if words[0].pos == NUMERAL_POS else "word"
        return "compound"

    def _word_kind(self, word_id: int, pos: str, gap: float) -> str:
        """`gap` is how far the word's own cost is behind its commonest homophone's."""
        if pos == NUMERAL_POS:
            return "number"
        if gap > RARE_GAP and pos.startswith("名詞"):
            followers = self._engine.index.words.first_arcs
            if word_id == UNKNOWN_ID or followers[word_id + 1] - followers[word_id] <= 1:
                return "rare"
        return "word"

    def _stems(self, *writings: Words) -> list[Stem]:
        """The longest first."""
        stems = {}
        for words in writings:
            for count in range(len(words), 0, -1):
                last, ending = words[count - 1], _surface(words[count:])
                if (last.end, ending) not in stems:
                    reading = self._hiragana(words[0].start, last.end)
                    stems[last.end, ending] = Stem(reading, last, ending)
        return list(stems.values())

    def _learnt(self, stems: Sequence[Stem]) -> Iterator[Listed]:
        preferences = self._engine.personalizer.preferences
        for reading, _, ending in stems if self._engine.history.is_used else ():
            suppressed = self._engine.user_words.suppressed(reading)
            for surface in preferences.surfaces(reading):
                if surface not in suppressed:
                    yield surface + ending, "learnt", None

    def _entries(self, words: WordList, stems: Sequence[Stem]) -> Iterator[Listed]:
        for reading, last, ending in stems if words.by_reading else ():
            suppressed = self._engine.user_words.suppressed(reading)
            for entry in words.by_reading.get(reading, ()):
                fits = not ending or may_replace(sudachi_pos(entry.pos), last.pos, "", False)
                if fits and entry.role is not Role.SUGGESTION and entry.surface not in suppressed:
                    yield entry.surface + ending, "user", None

    def _homophones(self, stems: Sequence[Stem], at_least: float) -> Iterator[Listed]:
        """Every word of the lexicon that can stand for a stem and keep its ending."""
        engine = self._engine
        for reading, last, ending in stems:
            if ending and last.pos.startswith(_NO_STEMS):
                continue
            suppressed, inflection = engine.user_words.suppressed(reading), _inflection(last.pos)
            homophones = engine.lexicon.homophones(reading)
            for word in homophones:
                pos, surface = engine.class_pos[word.word_class], word.surface + ending
                if ending and (pos.startswith(_NO_STEMS) or _inflection(pos) != inflection):
                    continue
                if surface not in self._kana and word.surface not in suppressed:
                    gap = (word.cost - homophones[0].cost) / UNITS_PER_NAT
                    yield surface, self._word_kind(word.word_id, pos, gap), max(gap, at_least)

    def _hiragana(self, start: int, end: int) -> str:
        return to_hiragana(compose_kana(self._typed, start, end)[0])


def _inflection(pos: str) -> list[str]:
    """The conjugation and the form of a verb or adjective."""
    return pos.split(",")[2:] if pos.startswith(INFLECTING) else []


def _unattested(words: Words) -> int:
    """How many of these words the corpus never has after the one before."""
    return sum(word.order == 1 for word in words[1:])


def _ending(words: Words) -> str:
    """The particles and auxiliaries that a segment ends in."""
    closing = takewhile(lambda pair: is_function_word(*pair), reversed(list(pairwise(words))))
    return "".join(reversed([word.surface for _, word in closing]))


def _number_forms(candidates: Sequence[Words]) -> list[str]:
    for words in candidates:
        number = list(takewhile(lambda word: word.pos == NUMERAL_POS, words))
        is_meant = len(number) == 1 or words is candidates[0]  # よ and む do not make 46
        if is_meant and (forms := number_forms(_surface(number))):
            return [form + _surface(words[len(number) :]) for form in forms]
    return []


def _surface(words: Words) -> str:
    return "".join([word.surface for word in words])
