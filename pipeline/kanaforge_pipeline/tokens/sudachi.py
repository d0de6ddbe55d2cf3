"""Tokenizes normalized Japanese with Sudachi."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version

from sudachipy import Config, Dictionary, Morpheme, Tokenizer

from kanaforge.text.kana import KATAKANA, READING, to_hiragana
from kanaforge.text.word_classes import NUMERAL_POS, vocabulary_word
from kanaforge_pipeline.tokens.forms import Form, Tokenized
from kanaforge_pipeline.tokens.numbering import number_tokens

_FIELDS = {"pos", "normalized_form", "reading_form", "dictionary_form"}
_CONTENT_POS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")

_KANA = re.compile(f"[{READING}{KATAKANA}]+")
_READING = re.compile(f"[{READING}]+")
_ACRONYM = re.compile("[A-Z]{2,6}")
_described: dict[int, Form] = {}


def dictionary_version() -> str:
    return f"{version('sudachipy')}-{version('sudachidict_core')}"


@cache
def dictionary() -> Dictionary:
    # The text is normalized already, and Sudachi's own input plugins swallow glosses.
    return Dictionary(config=Config(inputTextPlugin=[]))


def new_tokenizer() -> Tokenizer:
    """A tokenizer serves one thread only."""
    return dictionary().tokenizer(mode="C", fields=_FIELDS)


@cache
def pos_name(pos_id: int) -> str:
    return ",".join(level for level in dictionary().pos_of(pos_id) if level != "*")


def is_content(pos: str) -> bool:
    return pos.startswith(_CONTENT_POS) and pos != NUMERAL_POS


def describe(morpheme: Morpheme) -> Form:
    surface = morpheme.surface()
    word, pos = vocabulary_word(surface, pos_name(morpheme.part_of_speech_id()))
    if word != surface:
        return class_form(surface, word, pos)
    # Kana is typed as it is written, whatever the dictionary says it sounds like.
    reading = to_hiragana(surface if _KANA.fullmatch(surface) else morpheme.reading_form())
    lemma = morpheme.dictionary_form() if is_content(pos) else ""
    return Form(surface, word, pos, reading if _READING.fullmatch(reading) else "", lemma)


def class_form(surface: str, word: str, pos: str) -> Form:
    """For a token that is counted as a class, such as `<latin>`."""
    return Form(surface, word, pos, surface if _ACRONYM.fullmatch(surface) else "", "")


def tokenize(sentences: Iterable[str]) -> Tokenized:
    return number_tokens(map(new_tokenizer().tokenize, sentences), describe, _described)


def split_words(sentence: str) -> list[tuple[str, str]]:
    """The surface and part of speech of each token of one normalized sentence."""
    return [
        (morpheme.surface(), pos_name(morpheme.part_of_speech_id()))
        for morpheme in new_tokenizer().tokenize(sentence)
    ]
