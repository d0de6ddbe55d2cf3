"""What dictionary entries cost in the lattice.

No one cost makes a word win: low enough to beat 暑い, it would also break 会社 up for a word read
かい. So a personal entry stands in for each of its homophones. It is scored as that word, in any
context, and is a little cheaper. General dictionaries divide one small share of the probability.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.paths import Token
from kanaforge.user_words.dictionaries.entry import DictionaryEntry, Role
from kanaforge.user_words.model_words import ModelWords, cost_by_length, to_units
from kanaforge.user_words.parts_of_speech import may_replace, sudachi_pos
from kanaforge.user_words.store import UserWords
from kanaforge_schemas.words import UNKNOWN_ID

GENERAL_SHARE = 0.002
"""Of the probability, for the entries of all general dictionaries together."""
PERSONAL_SHARE = 0.02
"""A long list is general if its readings are those of more than this share of running text."""
ALWAYS_PERSONAL = 1_000
NEVER_PERSONAL = 20_000

# In nats.
LEAD = 2.0
PHRASE_LEAD = 8.0
"""Over the several words that the model makes of a reading. Their context would help them."""
RANK_COST = 0.5
ALONE_GAIN = 20.0

LONG_READING = 5
"""So many kana seldom match by chance, whatever words the model makes of them."""
SHORT_READING = 2
"""For so few kana the model always has better words than a general dictionary's."""
MAX_RIVALS = 64
MAX_OFFERED = 8
"""A reading's later entries are only candidates."""

_NOUNS = ("名詞", "接尾辞")
_CACHED_READINGS = 1 << 16


class Place(IntEnum):
    """Where a reading stands."""

    INSIDE = auto()
    AFTER_TE = auto()
    """After て or で, where a verb such as いる is an auxiliary."""
    ALONE = auto()
    ALONE_AFTER_TEXT = auto()


class Priced(NamedTuple):
    words: Sequence[OwnWord]
    suppressed: Sequence[str]
    is_decided: bool
    """One of the words is sure to win."""


def is_personal(entries: Sequence[DictionaryEntry], model_words: ModelWords) -> bool:
    """Whether a list can have its way without rewriting much of what the user types."""
    if not ALWAYS_PERSONAL < len(entries) <= NEVER_PERSONAL:
        return len(entries) <= ALWAYS_PERSONAL
    share = 0.0
    for reading in {entry.reading for entry in entries if entry.role is Role.WORD}:
        rivals = (word for word in model_words.homophones(reading) if word.word_id != UNKNOWN_ID)
        for word in rivals:
            if not model_words.class_pos[word.word_class].startswith("助"):
                share += math.exp(-word.cost / UNITS_PER_NAT)
        if share > PERSONAL_SHARE:
            return False
    return True


class Prices:
    def __init__(
        self,
        words: UserWords,
        model_words: ModelWords,
        convert_alone: Callable[[str], Sequence[Token]],
    ) -> None:
        """`convert_alone` gives the words that the model by itself makes of a reading."""
        self._words = words
        self._model_words = model_words
        self._convert_alone = convert_alone
        self._cache: tuple[int, dict[tuple[str, Place], Priced]] = (0, {})

    def of(self, reading: str, place: Place) -> Priced:
        version, known = self._cache
        if version != self._words.version or len(known) >= _CACHED_READINGS:
            # A new cache, not a cleared one, in which another thread might put an old answer.
            _, known = self._cache = self._words.version, {}
        if (priced := known.get((reading, place))) is None:
            priced = known[reading, place] = self._price(reading, place)
        return priced

    def _price(self, reading: str, place: Place) -> Priced:
        suppressed = self._words.suppressed(reading)
        is_alone = place in (Place.ALONE, Place.ALONE_AFTER_TEXT)
        roles = (Role.WORD, Role.SHORTCUT) if is_alone else (Role.WORD,)
        personal, general = (
            [
                entry
                for entry in word_list.by_reading.get(reading, ())
                if entry.role in roles and entry.surface not in suppressed
            ][:MAX_OFFERED]
            for word_list in (self._words.personal, self._words.general)
        )
        words = list(self._general_words(general)) if len(reading) > SHORT_READING else []
        if personal and is_alone:
            # Among a reading's entries the context chooses; without any, their order does.
            if place is Place.ALONE or personal[0].role is Role.SHORTCUT:
                personal = personal[:1]
            gain = to_units(ALONE_GAIN)
            found = self._personal_words(personal, place)
            words += [word._replace(cost=word.cost - gain) for word in found]
        elif personal:
            words += self._personal_words(personal, place)
        return Priced(words, sorted(suppressed), is_alone and bool(personal))

    def _general_words(self, entries: Sequence[DictionaryEntry]) -> Iterator[OwnWord]:
        for rank, entry in enumerate(entries):
            cost = math.log(self._words.general.size / GENERAL_SHARE) + RANK_COST * rank
            yield self._model_words.new_word(*entry[:2], sudachi_pos(entry.pos), cost)

    def _personal_words(
        self, entries: Sequence[DictionaryEntry], place: Place
    ) -> Iterator[OwnWord]:
        reading, model_words = entries[0].reading, self._model_words
        surfaces = list(dict.fromkeys(entry.surface for entry in entries))
        tagged = [(entry.surface, sudachi_pos(entry.pos)) for entry in entries]

        def lead(surface: str) -> float:
            return LEAD - RANK_COST * min(surfaces.index(surface), LEAD / RANK_COST - 1)

        for rival in model_words.homophones(reading)[:MAX_RIVALS]:
            rival_pos = model_words.class_pos[rival.word_class]
            fitting = [
                surface
                for surface, pos in tagged
                if len(reading) >= LONG_READING
                or may_replace(pos, rival_pos, rival.surface, place is Place.AFTER_TE)
            ]
            if fitting:
                # An entry that the corpus has keeps its own contexts.
                surface = rival.surface if rival.surface in fitting else fitting[0]
                cost = rival.cost - to_units(lead(surface))
                yield rival._replace(surface=surface, cost=cost, scored_as=rival.surface)

        *parts, _ = self._convert_alone(reading)
        own_cost = _own_cost(reading, parts)
        for surface, pos in tagged:
            yield model_words.new_word(reading, surface, pos, own_cost + LEAD - lead(surface))
        if len(parts) > 1 and (len(reading) >= LONG_READING or parts[-1].pos.startswith(_NOUNS)):
            yield from self._phrase_stand_in(reading, surfaces[0], parts, own_cost)

    def _phrase_stand_in(
        self, reading: str, surface: str, parts: Sequence[Token], cost: float
    ) -> Iterator[OwnWord]:
        """It is scored as the phrase that it displaces, and leads on as that one's last word."""
        last, phrase = parts[-1], "".join(part.surface for part in parts)
        for word in self._model_words.spellings(reading[last.start :]).get(last.surface, ()):
            if word.word_id == last.word_id:
                yield word._replace(
                    end=len(reading), surface=surface, cost=to_units(cost), scored_as=phrase
                )


def _own_cost(reading: str, parts: Sequence[Token]) -> float:
    """For a word of its own. `parts` are the words that the model makes of its reading."""
    cost = cost_by_length(reading)
    rivals = sum(part.unigram_cost + part.bigram_cost + part.ngram_cost for part in parts)
    if len(parts) == 1 and parts[0].word_id != UNKNOWN_ID:
        return max(cost, rivals)
    if len(reading) >= LONG_READING:
        return rivals - PHRASE_LEAD
    if parts[-1].pos.startswith("助"):  # in 今日は行く, は is at work
        return max(cost, rivals + LEAD)
    return min(cost, rivals - 2 * LEAD)
