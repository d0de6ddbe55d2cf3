"""Sentences of `surface/reading` tokens, cut into the same words as the rest of the corpus."""

from collections.abc import Iterable, Iterator

from kanaforge.text.kana import to_hiragana
from kanaforge.text.word_classes import NOUN_POS
from kanaforge_pipeline.tokens import sudachi
from kanaforge_pipeline.tokens.forms import Form, Tokenized


def tokenize(sentences: Iterable[str]) -> Tokenized:
    result = Tokenized()
    numbers: dict[Form, int] = {}
    for sentence in sentences:
        result.tokens += [numbers.setdefault(form, len(numbers)) for form in _forms(sentence)]
        result.offsets.append(len(result.tokens))
    result.forms = list(numbers)
    return result


def _forms(sentence: str) -> Iterator[Form]:
    """Sudachi's words where they can be read as the author says; otherwise the author's word."""
    pairs = [token.rpartition("/")[::2] for token in sentence.split()]
    morphemes = list(sudachi.new_tokenizer().tokenize("".join(surface for surface, _ in pairs)))
    boundaries = {morpheme.end() for morpheme in morphemes}
    start = end = 0
    pending: list[tuple[str, str]] = []
    for surface, reading in pairs:
        pending.append((surface, to_hiragana(reading)))
        end += len(surface)
        if end in boundaries:
            forms = [sudachi.describe(m) for m in morphemes if start <= m.begin() < end]
            whole_reading = "".join(reading for _, reading in pending)
            yield from _read_as(forms, whole_reading) or _own_words(pending, forms)
            start, pending = end, []


def _read_as(forms: list[Form], reading: str) -> list[Form] | None:
    """The forms with dictionary readings that add up to `reading`, if there are such."""
    ways: dict[int, list[Form]] = {0: []}  # by how much of the reading they cover
    for form in forms:
        known = [to_hiragana(m.reading_form()) for m in sudachi.dictionary().lookup(form.surface)]
        ways = {
            covered + len(option): [*way, form._replace(reading=option)]
            for covered, way in ways.items()
            for option in (*known, form.reading, form.surface)
            if option and reading.startswith(option, covered)
        }
    return ways.get(len(reading))


def _own_words(pairs: list[tuple[str, str]], forms: list[Form]) -> Iterator[Form]:
    if len(pairs) == len(forms) == 1 and forms[0].word == forms[0].surface:
        yield forms[0]._replace(reading=pairs[0][1])
        return
    # A conjugated ending decides what may follow; anything else is best taken for a noun.
    pos = forms[-1].pos if len(pairs) == 1 and "形-" in forms[-1].pos else NOUN_POS
    for surface, reading in pairs:
        yield Form(surface, surface, pos, reading, surface)
