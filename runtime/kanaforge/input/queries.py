"""Makes the decoder's query: the text, with the words that the lexicon does not supply."""

import re
from collections.abc import Callable

from kanaforge.decoder.query import OwnWord, Query
from kanaforge.index.format import Index
from kanaforge.input.layout import Layout
from kanaforge.input.number_words import NumberWords
from kanaforge.input.own_words import OwnWords
from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA

_OKURIGANA = re.compile(f"[{KANJI}{KATAKANA}][{HIRAGANA}]")
_QUERY_DEFAULTS = tuple(Query("", ""))[3:]


class QueryMaker:
    def __init__(self, index: Index, list_words: Callable[[Query, bool], list[OwnWord]]) -> None:
        """`list_words` gives the words of a query's lattice: all, or those that span its text."""
        self._own_words = OwnWords(index)
        self._numbers = NumberWords(
            index, lambda reading: list_words(Query(reading, reading), True)
        )
        self._list_words = list_words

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
                words += self._own_words.typed(text, lookup, start, end)
            start = end
        for start, end in layout.open_stretches:
            words += self._numbers.spelled(lookup, start, end)
            words += self._numbers.after_digits(text, lookup, start, end)
            if _OKURIGANA.search(lookup, start, end):
                words += self._already_converted(layout, start, end)
        return Query(text, lookup, words, layout.written, layout.boundaries, layout.context)

    def _already_converted(self, layout: Layout, start: int, end: int) -> list[OwnWord]:
        """Words such as 食べる, whose hiragana would otherwise be converted on its own."""
        as_written = Query(
            layout.text[start:end], layout.lookup[start:end], (), b"\1" * (end - start)
        )
        return [
            word._replace(start=start + word.start, end=start + word.end)
            for word in self._list_words(as_written, False)
            if _OKURIGANA.search(word.surface)
        ]
