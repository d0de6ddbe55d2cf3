"""Makes the decoder's query: the text, with the words that the lexicon does not supply."""

from collections.abc import Callable

from kanaforge.decoder.query import OwnWord, Query
from kanaforge.index.format import Index
from kanaforge.input.converted_text import ConvertedText
from kanaforge.input.layout import Layout
from kanaforge.input.number_words import NumberWords
from kanaforge.input.typed_words import TypedWords

_QUERY_DEFAULTS = tuple(Query("", ""))[3:]


class QueryMaker:
    def __init__(self, index: Index, list_words: Callable[[Query, bool], list[OwnWord]]) -> None:
        """`list_words` gives the words of a query's lattice: all, or those that span its text."""
        self._typed_words = TypedWords(index)
        self._numbers = NumberWords(
            index, lambda reading: list_words(Query(reading, reading), True)
        )
        self.converted = ConvertedText(index, lambda query: list_words(query, False))

    def plain(self, reading: str) -> Query:
        """The same as `laid_out`, by a shorter way, for a reading that `is_plain`."""
        words = self._numbers.spelled(reading, 0, len(reading))
        return tuple.__new__(Query, (reading, reading, words, *_QUERY_DEFAULTS))

    def laid_out(self, layout: Layout) -> Query:
        text, lookup = layout.text, layout.lookup
        words: list[OwnWord] = []
        start = 0
        for end in (*layout.boundaries, len(text)):
            if start < end:
                words += self._typed_words.words(text, lookup, start, end)
            start = end
        for start, end in layout.open_stretches:
            words += self._numbers.spelled(lookup, start, end)
            words += self._numbers.after_digits(text, lookup, start, end)
            words += self.converted.words(layout, start, end)
        return Query(text, lookup, words, layout.written, layout.boundaries, layout.context)
