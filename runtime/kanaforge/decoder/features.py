"""The reranking features. `feature_values.pxd` lists them."""

from typing import Any

import cython
from cython.cimports.kanaforge.decoder.feature_values import FeatureValues
from cython.cimports.kanaforge.decoder.pairs import Pairs
from cython.cimports.kanaforge.decoder.records import NONE
from cython.cimports.kanaforge.decoder.sequences import Sequence
from cython.cimports.libc.string import memset

from kanaforge.index import format
from kanaforge.index.format import Index, Kind
from kanaforge_schemas.traits import TRAIT_NAMES


def _name_features() -> tuple[str, ...]:
    """Cython turns a struct into a dict, so numbering the fields gives their names in order."""
    values = cython.declare(FeatureValues)
    numbers = cython.cast("double*", cython.address(values))
    for place in range(cython.sizeof(FeatureValues) // cython.sizeof(cython.double)):
        numbers[place] = place
    places = cython.cast(object, values)
    return (*TRAIT_NAMES, *sorted(places, key=places.get))


FEATURE_NAMES = _name_features()

TRAITS = len(TRAIT_NAMES)
UNIT = format.UNITS_PER_NAT
TRAIT_UNIT = format.ARC_COST_STEP / format.UNITS_PER_NAT
CHARACTER_CODES = format.CHARACTER_CODES
FEW_SOURCES = TRAIT_NAMES.index("few_sources")
SHORT_TEXT = 3.0
"""The `short_` features count in full up to this many characters, and half at twice as many."""
NOUN, VERB, ADJECTIVE = Kind.NOUN, Kind.VERB, Kind.ADJECTIVE
PREFIX, SUFFIX = Kind.PREFIX, Kind.SUFFIX
NAME, NUMERAL = Kind.NAME, Kind.NUMERAL
ADVERB, HELPER, PARTICLE = Kind.ADVERB, Kind.HELPER, Kind.PARTICLE


class Features:
    def __init__(self, index: Index) -> None:
        self.pairs = Pairs(index)
        self.characters = Sequence(index.characters)
        self.classes = Sequence(index.classes)
        self.class_kinds = index.class_kinds
        self.word_traits = index.word_traits

    def measure(self, path: Any, numbers: Any) -> int:
        """Fill `numbers` in the order of `FEATURE_NAMES`."""
        memset(numbers, 0, TRAITS * cython.sizeof(cython.double) + cython.sizeof(FeatureValues))
        values = cython.cast("FeatureValues*", numbers + TRAITS)
        for number in range(path.first, path.count):
            word = path.words + number
            kind, is_hiragana = self._kind(word), _is_hiragana(path, word)
            for trait in range(TRAITS if word.step.entry.word != NONE else 0):
                stored = self.word_traits[word.step.entry.word * TRAITS + trait]
                numbers[trait] += stored * TRAIT_UNIT
            values.unseen_words += word.step.entry.word == NONE
            values.unseen_costs += word.step.unigram / UNIT if word.step.entry.word == NONE else 0
            if number:
                before, gain = self._kind(word - 1), (word.step.bigram + word.step.ngram) / UNIT
                values.after_adverb += gain * (before == ADVERB and kind in (VERB, ADJECTIVE))
                values.addressed_names += before == NAME and _is_title(path, word)
            values.names += kind == NAME
            values.particles += kind == PARTICLE
            values.kana_adverbs += is_hiragana and kind in (ADVERB, HELPER)
            values.digits += _numeral_style(path, word) == 1
        values.characters = self._character_cost(path)
        values.class_sequence = self._class_cost(path)
        values.mixed_numerals = self._mixed_numerals(path)
        values.opening = path.words[0].step.bigram / UNIT if path.first == 0 else 0
        end = path.words + path.count
        values.closing = (end.step.bigram + end.step.ngram) / UNIT
        self._measure_shortness(path, numbers[FEW_SOURCES], values)
        self.pairs.measure(path, values)
        return 0

    def _measure_shortness(self, path: Any, few_sources: float, values: Any) -> None:
        """With little around it, a word must win by how widely it is used."""
        shortness = SHORT_TEXT / max(path.words[path.count].start, SHORT_TEXT)
        values.short_few_sources = shortness * few_sources
        values.short_unseen_words = shortness * values.unseen_words
        values.short_length = shortness * (path.count - path.first - values.particles)
        if path.count == 1 and path.first == 0:
            kind = self._kind(path.words)
            values.lone_noun, values.lone_name = kind == NOUN, kind == NAME
            values.lone_affix = kind in (PREFIX, SUFFIX)

    def _character_cost(self, path: Any) -> float:
        self.characters.begin()
        first = path.words[path.first].text_start
        cost: int = 0
        for position in range(max(first - 3, 0), path.length):
            code = cython.cast(cython.int, min(path.text[position], CHARACTER_CODES - 1))
            added = self.characters.add(code)
            if position >= first:
                cost += self.characters.ngrams.unigram_costs[code] + added
        return cost / UNIT

    def _class_cost(self, path: Any) -> float:
        self.classes.begin()
        cost: int = 0
        for number in range(path.count):
            added = self.classes.add(path.words[number].step.entry.word_class)
            cost += added if number >= path.first else 0
        return cost / UNIT

    def _mixed_numerals(self, path: Any) -> int:
        """2十 and 十2 count double, 三月3日 once. 2万 is no mix."""
        changes = last_style = 0
        last_end = -1
        for number in range(path.count):
            word = path.words + number
            style = _numeral_style(path, word)
            if style and self._kind(word) == NUMERAL:
                if last_style and style != last_style and number >= path.first:
                    changes += 2 if word.start == last_end else 1
                last_style, last_end = style, word.end
        return changes

    def _kind(self, word: Any) -> int:
        kind: int = self.class_kinds[word.step.entry.word_class]
        return kind


def _is_hiragana(path: Any, word: Any) -> bool:
    for position in range(word.text_start, word.text_end):
        if not (ord("ぁ") <= path.text[position] <= ord("ゖ") or path.text[position] == ord("ー")):
            return False
    return True


def _is_title(path: Any, word: Any) -> bool:
    length = word.text_end - word.text_start
    if length not in (1, 2):
        return False
    first = cython.cast(cython.Py_UCS4, path.text[word.text_start])
    last = cython.cast(cython.Py_UCS4, path.text[word.text_end - 1])
    if length == 1:
        return first in "様氏君殿"
    return (first in "さく" and last == "ん") or (first == "先" and last in "生輩")


def _numeral_style(path: Any, word: Any) -> int:
    """1 if a word starts with an Arabic digit, 2 if with a kanji numeral below 万, else 0."""
    if word.text_end == word.text_start:
        return 0
    character = path.text[word.text_start]
    if ord("0") <= character <= ord("9") or ord("０") <= character <= ord("９"):
        return 1
    return 2 if cython.cast(cython.Py_UCS4, character) in "〇一二三四五六七八九十百千" else 0
