"""Japanese text to counted words, for the runtime's commands, which find it by an entry point."""

from collections.abc import Iterator
from itertools import pairwise

from kanaforge_pipeline.corpus.cleaning.cleaner import Cleaner
from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.lines import read_plain
from kanaforge_pipeline.tokens.sudachi import tokenize


def split_text(text: str) -> Iterator[list[tuple[str, str]]]:
    """Each sentence's spellings and parts of speech, as a build would count them from `--text`."""
    cleaner = Cleaner("sudachi")
    documents = (each for each in read_plain([text]) if isinstance(each, Document))
    tokenized = tokenize(sentence for each in documents for sentence in cleaner.sentences(each))
    words = [(form.word, form.pos) for form in tokenized.forms]
    for start, stop in pairwise(tokenized.offsets):
        yield [words[number] for number in tokenized.tokens[start:stop]]
