"""The ways in which the model would write one segment, and which of them are real words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from kanaforge.conversion.decoders import Vector
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.grouping import is_function_word
from kanaforge.conversion.number_forms import number_forms
from kanaforge.decoder.query import SearchLimits
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.request import Request
from kanaforge.input.scanning import is_plain
from kanaforge.input.typed_text import compose_kana
from kanaforge.paths import Token
from kanaforge.text.kana import to_hiragana, to_katakana
from kanaforge.text.word_classes import NUMERAL_POS
from kanaforge.user_words.parts_of_speech import INFLECTING
from kanaforge_schemas.words import UNKNOWN_ID

# In nats.
PLAUSIBLE_GAP = 3.0
"""So close behind the best, any words may have been meant."""
ATTESTED_GAP = 9.0
"""Up to here, words that the corpus has side by side may have been."""
RARE_GAP = 4.5
"""So far behind its commonest homophone, a word that the corpus hardly has is seldom wanted."""

_REMEMBERED_WINDOWS = 8
_NO_STEMS = ("助", "接頭辞", NUMERAL_POS)

Words = Sequence[Token]
Listed = tuple[str, str, float | None]
"""A surface, its kind, and how far it is behind the best, if the model says."""


class Window(NamedTuple):
    """A segment between its neighbours, which stay as they are written."""

    before: str
    typed: str
    after: str
    reads_katakana: bool


class Stem(NamedTuple):
    """The first words of a segment, for which one other word can stand."""

    reading: str
    pos: str
    """Of the last of them."""
    ending: str
    """What follows them, as written."""


class SegmentSpellings:
    """By the model alone, less what the user suppresses."""

    def __init__(
        self, engine: Engine, window: Window, search: SearchLimits, weights: Vector
    ) -> None:
        self._engine, self._typed = engine, window.typed
        self.reading = hiragana_of(window.typed)
        self.kana = {self.reading: "hiragana"}
        self.kana.setdefault(to_katakana(self.reading), "katakana")
        self._cheapest_homophones: dict[int, float] = {}

        ways = self._search(window, search, weights)
        self._best = ways[0][2]
        self.ending = _ending(self._best)
        """The particles and auxiliaries that the best way ends in."""
        self.ranked: list[tuple[str, str, float]] = [
            (surface, self._kind(surface, cost, words), cost) for surface, cost, words in ways
        ]
        self._words = [words for _, _, words in ways]

    @cached_property
    def stems(self) -> list[Stem]:
        return stems_of(self._best, self._typed)

    def homophones(self) -> Iterator[tuple[str, str, float]]:
        """Every word of the lexicon that can stand for a stem and keep its ending."""
        engine = self._engine
        for reading, stem_pos, ending in self.stems:
            if ending and stem_pos.startswith(_NO_STEMS):
                continue
            suppressed, inflection = engine.user_words.suppressed(reading), _inflection(stem_pos)
            homophones = engine.model_words.homophones(reading)
            for word in homophones:
                pos, surface = engine.class_pos[word.word_class], word.surface + ending
                if ending and (pos.startswith(_NO_STEMS) or _inflection(pos) != inflection):
                    continue
                if surface not in self.kana and word.surface not in suppressed:
                    gap = (word.cost - homophones[0].cost) / UNITS_PER_NAT
                    yield surface, self._word_kind(word.word_id, pos, gap), gap

    def number_forms(self, chosen: Words) -> list[str]:
        """Those of the first number that the segment may begin with."""
        numbers = (w for w, way in zip(self._words, self.ranked, strict=True) if way[1] == "number")
        for words in (chosen, *numbers):
            number = list(takewhile(lambda word: word.pos == NUMERAL_POS, words))
            is_meant = len(number) == 1 or (number and words is chosen)  # よ and む are not 46
            if is_meant and (forms := number_forms(surface_of(number))):
                return [form + surface_of(words[len(number) :]) for form in forms]
        return []

    def _search(
        self, window: Window, search: SearchLimits, weights: Vector
    ) -> list[tuple[str, float, Words]]:
        engine, (before, typed, after, reads_katakana) = self._engine, window
        end, text = len(typed), typed + after
        boundaries, spans = ([end], {end: (len(text), after)}) if after else ([], {})
        request = Request(text, 0, len(text), before, boundaries, spans, reads_katakana)
        layout, query = engine.laid_out(request)
        if engine.user_words.has_suppressed:
            banned = engine.personalizer.banned(query.lookup, *layout.open_stretches[0])
            query = query._replace(banned=banned)
        paths = engine.ranked(query, search, weights, with_features=False)
        ways: list[tuple[str, float, Words]] = []
        for path in paths:
            words = engine.tokens(path, layout)
            while words[-1].start >= end:
                words.pop()
            ways.append((path[0][: len(path[0]) - len(after)], path[2] - paths[0][2], words))
        return ways

    def _kind(self, surface: str, cost: float, words: Words) -> str:
        first = words[0]
        # Kana keeps its rank only where the corpus writes these words so.
        if surface in self.kana and (
            cost > ATTESTED_GAP or any(word.word_id == UNKNOWN_ID for word in words)
        ):
            return self.kana[surface]
        gap = 0.0
        if cost > PLAUSIBLE_GAP:
            if len(words) == 1 or surface[len(first.surface) :] == self.ending:
                gap = first.unigram_cost - self._cheapest_homophone(first)
            elif cost > ATTESTED_GAP or _unattested(words) > _unattested(self._best):
                return "compound"
        return self._word_kind(first.word_id, first.pos, gap)

    def _word_kind(self, word_id: int, pos: str, gap: float) -> str:
        """`gap` is how far the word's own cost is behind its commonest homophone's."""
        if pos == NUMERAL_POS:
            return "number"
        if gap <= RARE_GAP:
            return "word"
        if word_id == UNKNOWN_ID:
            return "word" if pos.startswith("形容詞") else "rare"  # those have few homophones
        followers = self._engine.index.words.first_arcs
        is_rare = pos.startswith("名詞") and followers[word_id + 1] - followers[word_id] <= 1
        return "rare" if is_rare else "word"

    def _cheapest_homophone(self, first: Token) -> float:
        if first.end not in self._cheapest_homophones:
            homophones = self._engine.model_words.homophones(hiragana_of(self._typed[: first.end]))
            cost = homophones[0].cost / UNITS_PER_NAT if homophones else first.unigram_cost
            self._cheapest_homophones[first.end] = cost
        return self._cheapest_homophones[first.end]


def spell(
    engine: Engine, window: Window, search: SearchLimits, weights: Vector
) -> SegmentSpellings:
    """While a sentence is typed, its earlier segments are asked for again at each key."""
    key = window, search, weights, engine.user_words.version
    spellings: SegmentSpellings | None = engine.recent_spellings.get(key)
    if spellings is None:
        if len(engine.recent_spellings) >= _REMEMBERED_WINDOWS:
            engine.recent_spellings.clear()
        spellings = engine.recent_spellings[key] = SegmentSpellings(engine, window, search, weights)
    return spellings


def stems_of(words: Words, typed: str) -> list[Stem]:
    """The longest first. `typed` is the text that the words' positions count in."""
    return [
        Stem(hiragana_of(typed[words[0].start : last.end]), last.pos, surface_of(words[count:]))
        for count, last in reversed(list(enumerate(words, start=1)))
    ]


def surface_of(words: Words) -> str:
    return "".join([word.surface for word in words])


def hiragana_of(typed: str) -> str:
    if is_plain(typed, len(typed)):
        return typed
    return to_hiragana(compose_kana(typed, 0, len(typed))[0])


def _inflection(pos: str) -> list[str]:
    """The conjugation and the form of a verb or adjective."""
    return pos.split(",")[2:] if pos.startswith(INFLECTING) else []


def _unattested(words: Words) -> int:
    """How many of these words the corpus never has after the one before."""
    return sum(word.order == 1 for word in words[1:])


def _ending(words: Words) -> str:
    ending = ""
    for before, word in pairwise(words):
        ending = ending + word.surface if is_function_word(before, word) else ""
    return ending
