"""The tokenizer for text that is already split into words, in any language."""

from collections.abc import Iterable

from kanaforge_pipeline.tokens.forms import Form, Tokenized
from kanaforge_schemas.words import escape_reserved


def tokenize(sentences: Iterable[str]) -> Tokenized:
    result = Tokenized()
    numbers: dict[str, int] = {}
    for sentence in sentences:
        result.tokens += [numbers.setdefault(word, len(numbers)) for word in sentence.split()]
        result.offsets.append(len(result.tokens))
    result.forms = [Form(word, escape_reserved(word), "", "", "") for word in numbers]
    return result
