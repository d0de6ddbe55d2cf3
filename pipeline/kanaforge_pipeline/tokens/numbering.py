"""The loop over every token of the corpus, which is why it is compiled."""

from collections.abc import Callable, Iterable
from typing import Any

from kanaforge_pipeline.tokens.forms import Form, Tokenized

# Unknown words and joined numerals share ids from here up, so their surface tells them apart.
FIRST_UNKNOWN_ID = 0xF0000000


def number_tokens(
    sentences: Iterable[Any], describe: Callable[[Any], Form], described: dict[int, Form]
) -> Tokenized:
    """Each sentence is a list of morphemes. `described` keeps dictionary words between calls."""
    numbers: dict[int | tuple[int, str], int] = {}
    forms: list[Form] = []
    tokens: list[int] = []
    offsets = [0]
    for morphemes in sentences:
        for morpheme in morphemes:
            key = word_id = morpheme.word_id()
            number = numbers.get(key)
            if number is None and word_id >= FIRST_UNKNOWN_ID:
                key = (word_id, morpheme.surface())
                number = numbers.get(key)
            if number is None:
                number = numbers[key] = len(forms)
                form = described.get(word_id) or describe(morpheme)
                if key is word_id:
                    described[word_id] = form
                forms.append(form)
            tokens.append(number)
        offsets.append(len(tokens))
    return Tokenized(forms, tokens, offsets)
