"""Conversion cases of every length, cut from held-out sentences: weights need no labelled data."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from kanaforge.accuracy.cases import Case
from kanaforge.index.format import Kind, kind_of
from kanaforge_pipeline.tokens.forms import Form
from kanaforge_pipeline.tokens.readings import as_case, read_aloud

LENGTHS = ("sentences", "phrases", "words")
MAX_SENTENCE_CHARACTERS = 80
_MAX_PHRASE_SEGMENTS = 3
_CONTINUING = (Kind.SUFFIX, Kind.PARTICLE, Kind.SYMBOL, Kind.HELPER)
_CONTENT = (Kind.NOUN, Kind.NAME, Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB)


def cut_cases(sentences: Sequence[str]) -> dict[str, list[Case]]:
    """For each of `LENGTHS`, up to a case a sentence. People mostly convert a word or two."""
    chance = random.Random(0)
    read = list(read_aloud(sentences))
    phrases = [_phrase(words, chance) for words in read]
    # Each word counts once: one that a text repeats is not looked up more often by others.
    lone = list(dict.fromkeys(chain.from_iterable(map(_lone_words, read))))
    lone = chance.sample(lone, min(len(lone), len(read)))
    cut = (read, filter(None, phrases), ([word] for word in lone))
    return {length: list(map(as_case, each)) for length, each in zip(LENGTHS, cut, strict=True)}


def _phrase(words: Sequence[Form], chance: random.Random) -> list[Form]:
    """One to three segments, without punctuation at the end."""
    kinds = [kind_of(word.pos) for word in words]
    starts = [
        place
        for place, (before, kind) in enumerate(pairwise([Kind.SYMBOL, *kinds]))
        if kind not in _CONTINUING and before not in (Kind.PREFIX, Kind.NUMERAL)
    ]
    if not starts:
        return []
    first = chance.randrange(len(starts))
    last = min(first + chance.randint(1, _MAX_PHRASE_SEGMENTS), len(starts))
    end = [*starts, len(words)][last]
    while kinds[end - 1] == Kind.SYMBOL:
        end -= 1
    return list(words[starts[first] : end])


def _lone_words(words: Sequence[Form]) -> Iterator[Form]:
    """The content words that stand in their dictionary form."""
    return (
        word
        for word in words
        if word.lemma == word.surface and len(word.reading) > 1 and kind_of(word.pos) in _CONTENT
    )
