"""Works out a segment's candidates, when a caller first asks for more than the chosen one."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.segments.grouping import INFLECTING, group_tokens
from kanaforge.conversion.segments.number_forms import number_forms
from kanaforge.decoder.query import Search
from kanaforge.input.request import CONTEXT_CHARACTERS, Request
from kanaforge.input.typed_text import compose_kana
from kanaforge.paths import Candidate, Candidates, Segment, Token
from kanaforge.text.kana import to_hiragana, to_katakana
from kanaforge.text.word_classes import NUMERAL_POS

if TYPE_CHECKING:
    from kanaforge.conversion.engine import Engine

_SEARCH = Search(k=30, beam=30, margin=14.0, slack=14.0)

Words = Sequence[Token]


class CandidateFinder:
    def __init__(self, engine: Engine, request: Request, weights: Vector) -> None:
        self._engine = engine
        self._request = request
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

    def segments(self, tokens: Words) -> list[Segment]:
        groups = group_tokens(tokens, self._request)
        segments, before = [], self._request.context
        for words, following in zip(groups, [*groups[1:], []], strict=False):
            start, end, surface = words[0].start, words[-1].end, _surface(words)
            find = Candidates(partial(self.candidates, words, before, following))
            segments.append(Segment(start, end, self._request.reading[start:end], surface, find))
            before = (before + surface)[-CONTEXT_CHARACTERS:]
        return segments

    def candidates(
        self, chosen: Words, before: str, following: Words, count: int
    ) -> list[Candidate]:
        """The chosen one, its homophones, hiragana, katakana, and the forms of a number."""
        start, end = chosen[0].start, chosen[-1].end
        ranked = self._rank(start, end, before, following)
        hiragana = self._hiragana(start, end)
        plain = [hiragana, to_katakana(hiragana)]
        # Kana keeps its rank only where the corpus writes those words in kana.
        likely = [
            _surface(words)
            for words in ranked
            if _surface(words) not in plain or all(word.word_id >= 0 for word in words)
        ]
        rare = [each for each in self._other_stems(ranked[0]) if each not in plain]
        suppressed = self._engine.user_words.suppressed(hiragana)
        others = [*likely, *rare, *plain, *_other_number_forms([chosen, *ranked])]
        allowed = [each for each in others if each not in suppressed]
        kinds = dict(zip(plain, ("hiragana", "katakana"), strict=True))
        surfaces = dict.fromkeys([_surface(chosen), *allowed])
        return [Candidate(each, hiragana, kinds.get(each, "word"), 0.0) for each in surfaces]

    def _rank(self, start: int, end: int, before: str, following: Words) -> list[Words]:
        """The best ways to write a stretch between its neighbours that add no segment."""
        spans = {end: (following[-1].end, _surface(following))} if following else {}
        request = self._request._replace(boundaries=[end], spans=spans).part(
            start, following[-1].end if following else end, before
        )
        ranked = [
            [token for token in path.tokens if token.start < end]
            for path in self._engine.paths(request, _SEARCH, self._weights)
        ]
        most = len(group_tokens(ranked[0], request))
        return [words for words in ranked if len(group_tokens(words, request)) <= most]

    def _other_stems(self, words: Words) -> Iterator[str]:
        """Every word of the dictionaries that can stand for the first words, however rare."""
        for count in range(len(words), 0, -1):
            stem, ending = words[count - 1], _surface(words[count:])
            reading = self._hiragana(words[0].start, stem.end)
            yield from (each + ending for each in self._engine.user_words.surfaces(reading))
            suppressed = self._engine.user_words.suppressed(reading)
            for word in self._engine.decoders.homophones(reading):
                fits = _inflection(self._engine.class_pos[word.word_class]) == _inflection(stem.pos)
                if (fits or not ending) and word.surface not in suppressed:
                    yield word.surface + ending

    def _hiragana(self, start: int, end: int) -> str:
        return to_hiragana(compose_kana(self._request.reading, start, end)[0])


def _other_number_forms(candidates: Sequence[Words]) -> list[str]:
    for words in candidates:
        number = list(takewhile(lambda word: word.pos == NUMERAL_POS, words))
        is_meant = len(number) == 1 or words is candidates[0]  # よ and む do not make 46
        if is_meant and (forms := number_forms(_surface(number))):
            return [form + _surface(words[len(number) :]) for form in forms]
    return []


def _inflection(pos: str) -> str:
    return pos.rpartition(",")[2] if pos.startswith(INFLECTING) else ""


def _surface(words: Words) -> str:
    return "".join(word.surface for word in words)
