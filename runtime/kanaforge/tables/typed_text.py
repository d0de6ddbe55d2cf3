"""From what a user types or saves to the words that a model counts."""

from collections.abc import Iterable, Sequence

from kanaforge.tables.counts import NgramCounts
from kanaforge.text.normalize import normalize
from kanaforge.text.sudachi import sudachi_function
from kanaforge.text.word_classes import NUMERAL_POS, vocabulary_word
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.words import EOS, escape_reserved

MAX_PHRASE_CHARACTERS = 1000


def _typed_words(counts: NgramCounts, arguments: Sequence[str]) -> list[str]:
    """The words between spaces, spelt as in the tables: a number may become `<num>`."""
    words = [word for argument in arguments for word in argument.split()]
    if counts.tables.manifest.tokenizer == "whitespace":
        return words
    return [
        word if word == EOS or counts.vocabulary.ids(word) else _spelling(normalize(word))
        for word in words
    ]


def typed_phrase(counts: NgramCounts, arguments: Sequence[str]) -> list[str]:
    """The words of a phrase. Japanese that is no word of the model is split, if it can be."""
    words = _typed_words(counts, arguments)
    if sum(map(len, words)) > MAX_PHRASE_CHARACTERS:
        raise InputError(f"a phrase may have at most {MAX_PHRASE_CHARACTERS:,} characters")
    if counts.tables.manifest.tokenizer == "whitespace" or all(map(counts.vocabulary.ids, words)):
        return words
    if (split_words := sudachi_function("split_words")) is None:
        return words
    return [
        part
        for word in words
        for part in (
            [word]
            if counts.vocabulary.ids(word)
            else [vocabulary_word(*token)[0] for token in split_words(word)]
        )
    ]


def split_text(tokenizer: str, text: str) -> Iterable[list[tuple[str, str]]]:
    """Sentences of (spelling, part of speech), as a build with this tokenizer finds them."""
    if tokenizer == "whitespace":
        return ([(escape_reserved(word), "") for word in line.split()] for line in text.split("\n"))
    if (split_japanese := sudachi_function("split_text")) is None:
        raise InputError(
            "splitting Japanese text into this model's words needs Sudachi: "
            "pip install 'kanaforge[pipeline]', or leave FILE out to use the held-out sentences"
        )
    sentences: Iterable[list[tuple[str, str]]] = split_japanese(text)
    return sentences


def _spelling(word: str) -> str:
    return vocabulary_word(word, NUMERAL_POS)[0]
