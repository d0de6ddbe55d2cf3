"""Cases that are made from other text: lone segments, and predicates that a noun must decide."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from kanaforge.accuracy.cases import Case
from kanaforge.index.format import Kind, kind_of
from kanaforge.model.tables import ModelTables
from kanaforge.text.kana import KANJI
from kanaforge_pipeline.tokens.forms import Form
from kanaforge_pipeline.tokens.readings import as_case, read_aloud
from kanaforge_pipeline.tokens.spelling import standard_spelling
from kanaforge_schemas.tables import LEXICON, SENTENCES

_ANTHY = re.compile(r"^\|(.+?)\| \|(.+)\|$", re.MULTILINE)
_KANJI = re.compile(f"[{KANJI}]")
_PREDICATES = (Kind.VERB, Kind.ADJECTIVE)
_MAX_WORDS_BETWEEN = 5
_RIVAL_NATS = 2.5
"""A homophone is a rival if it is at most this much dearer than the right word."""


class PredicateCase(NamedTuple):
    reading: str
    written: str
    standard: str
    """The predicate and its endings in their standard spelling, which the conversion must have."""
    kana: str
    """The predicate and its endings in hiragana, which is another spelling and no error."""

    def is_wrong(self, surface: str) -> bool:
        is_right = self.written in surface or self.standard in standard_spelling(surface)
        return not is_right and not surface.endswith(self.kana)


def anthy_segments(path: Path) -> list[Case]:
    """Each distinct segment alone; any spelling that the file has for it is right."""
    spellings: dict[str, dict[str, None]] = defaultdict(dict)
    for readings, surfaces in _ANTHY.findall(path.read_text("utf-8")):
        if readings.count("|") == surfaces.count("|"):
            for reading, surface in zip(readings.split("|"), surfaces.split("|"), strict=True):
                if reading and surface:
                    spellings[reading][surface] = None
    return [Case(reading, tuple(answers)) for reading, answers in spellings.items()]


def adjective_cases() -> list[Case]:
    """Each noun of `adjectives.tsv` with its adjective, and a particle and an adverb between."""
    lines = Path(__file__).with_name("adjectives.tsv").read_text("utf-8").splitlines()[1:]
    return [
        Case(noun_reading + between + reading, (noun + between + adjective,))
        for adjective, reading, nouns in (line.split("\t") for line in lines)
        for noun, noun_reading in (each.split("/") for each in nouns.split())
        for between in ("はとても", "がかなり", "がちょっと", "もまだ")
    ]


def predicate_cases(model: ModelTables, sentences: Iterable[str]) -> list[PredicateCase]:
    """A noun, its particle, more words but no noun, and a predicate that has a rival."""
    lexicon = model.read(LEXICON, ["reading", "lemma", "pos", "word_id", "word_cost"])
    is_predicate = pc.match_substring_regex(lexicon["pos"], "^(動詞|形容詞)")
    lexicon = lexicon.filter(pc.and_(is_predicate, pc.greater(lexicon["word_id"], 0)))
    costs: dict[str, dict[str, float]] = defaultdict(dict)
    for row in lexicon.sort_by([("word_cost", "descending")]).to_pylist():
        costs[row["reading"]][standard_spelling(row["lemma"])] = row["word_cost"]

    def has_rival(reading: str, standard: str) -> bool:
        words = costs[reading]
        most = words.get(standard, 0) + _RIVAL_NATS
        return sum(cost <= most for cost in words.values()) > 1

    read = read_aloud(sentences)
    return list(dict.fromkeys(case for words in read for case in _pairs(words, has_rival)))


def modern_sentences(model: ModelTables) -> list[str]:
    """The held-out ones, but for Aozora Bunko's, whose authors spell as nobody types."""
    old = {
        each["name"] for each in model.manifest.parameters["sources"] if each["kind"] == "aozora"
    }
    return [
        row["text"]
        for part in model.parts(SENTENCES, ["source", "held_out", "text"])
        for row in part.filter(part["held_out"]).to_pylist()
        if row["source"] not in old
    ]


def _pairs(words: Sequence[Form], has_rival: Callable[[str, str], bool]) -> Iterator[PredicateCase]:
    kinds = [kind_of(word.pos) for word in words]
    for place, word in enumerate(words):
        if kinds[place] not in _PREDICATES or not _KANJI.match(word.surface):
            continue
        if not has_rival(word.reading, standard_spelling(word.lemma)):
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
        yield PredicateCase(
            reading, word.surface, standard_spelling(as_case(words[place:end]).answers[0]), kana
        )
