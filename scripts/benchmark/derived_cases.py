"""Cases that are made from other text: lone segments, and predicates that a noun must decide."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from benchmark.readings import held_out_sentences
from kanaforge.accuracy.cases import Case
from kanaforge.index.format import Kind, kind_of
from kanaforge.model.tables import ModelTables
from kanaforge.text.kana import KANJI
from kanaforge_pipeline.tokens.forms import Form
from kanaforge_pipeline.tokens.readings import as_case, read_aloud
from kanaforge_schemas.tables import LEXICON

_ANTHY = re.compile(r"^\|(.+?)\| \|(.+)\|$", re.MULTILINE)
_STEM = re.compile(f"[{KANJI}]+")
_PREDICATES = (Kind.VERB, Kind.ADJECTIVE)
_MAX_WORDS_BETWEEN = 5
_RIVAL_NATS = 2.5
"""A homophone is a rival if it is at most this much dearer than the right word."""


class PredicateCase(NamedTuple):
    reading: str
    stem: str
    """The predicate's kanji."""
    kana: str
    """The predicate and its endings in hiragana, which is another spelling and no error."""

    def is_wrong(self, surface: str) -> bool:
        return self.stem not in surface and not surface.endswith(self.kana)


def anthy_segments(path: Path) -> list[Case]:
    """Each distinct segment alone; any spelling that the file has for it is right."""
    spellings: dict[str, dict[str, None]] = defaultdict(dict)
    for readings, surfaces in _ANTHY.findall(path.read_text("utf-8")):
        if readings.count("|") == surfaces.count("|"):
            for reading, surface in zip(readings.split("|"), surfaces.split("|"), strict=True):
                if reading and surface:
                    spellings[reading][surface] = None
    return [Case(reading, tuple(answers)) for reading, answers in spellings.items()]


def predicate_cases(model: ModelTables) -> list[PredicateCase]:
    """From held-out text: a noun, its particle, more words, and a predicate that has a rival."""
    lexicon = model.read(LEXICON, ["reading", "surface", "pos", "word_cost", "reading_cost"])
    lexicon = lexicon.filter(pc.match_substring_regex(lexicon["pos"], "^(動詞|形容詞)"))
    costs: dict[str, dict[str, float]] = defaultdict(dict)
    for row in lexicon.to_pylist():
        if stem := _STEM.match(row["surface"]):
            cost, stems = row["word_cost"] + row["reading_cost"], costs[row["reading"]]
            stems[stem[0]] = min(cost, stems.get(stem[0], cost))

    def has_rival(reading: str, stem: str) -> bool:
        stems = costs[reading]
        return stem in stems and sum(c <= stems[stem] + _RIVAL_NATS for c in stems.values()) > 1

    sentences = read_aloud(held_out_sentences(model))
    return list(dict.fromkeys(case for words in sentences for case in _pairs(words, has_rival)))


def _pairs(words: Sequence[Form], has_rival: Callable[[str, str], bool]) -> Iterator[PredicateCase]:
    kinds = [kind_of(word.pos) for word in words]
    for place, word in enumerate(words):
        stem = _STEM.match(word.surface)
        if kinds[place] not in _PREDICATES or not stem or not has_rival(word.reading, stem[0]):
            continue
        nouns = [before for before in range(place) if kinds[before] in (Kind.NOUN, Kind.NAME)]
        if not nouns or not 2 <= place - nouns[-1] - 1 <= _MAX_WORDS_BETWEEN:
            continue
        start, end = nouns[-1], place + 1
        if kinds[start + 1] != Kind.PARTICLE or Kind.SYMBOL in kinds[start:place]:
            continue
        while end < len(words) and kinds[end] == Kind.PARTICLE:
            end += 1
        reading, kana = (as_case(words[first:end]).reading for first in (start, place))
        yield PredicateCase(reading, stem[0], kana)
