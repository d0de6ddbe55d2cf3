"""One finished path, spelled out: its words, its text and the sums of its costs."""

from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.kanaforge.decoder.memory import Memory
from cython.cimports.kanaforge.decoder.records import NONE, Word


class Path:
    """`words[:first]` are the context, `words[first:count]` the answer, `words[count]` <eos>."""

    def __init__(self, kbest: Any) -> None:
        self.kbest = kbest
        self._words, self._text = Memory(), Memory()

    def load(self, suffix: int, context: int) -> int:
        self.first = self.count = self.length = 0
        self.unigram = self.bigram = self.unknown_bigram = self.unknown_count = self.ngram = 0
        while True:
            size = (self.count + 1) * cython.sizeof(Word)
            self.words = cython.cast("Word*", self._words.reserve(size))
            word = self.words + self.count
            word.step = step = self.kbest.viterbi.steps + self.kbest.suffixes[suffix].step
            word.start = word.end = self.kbest.viterbi.lattice.length
            word.text_start = self.length
            if step.span != NONE:
                span = self.kbest.viterbi.lattice.spans + step.span
                word.start, word.end = span.start, span.end
                most = self.length + step.entry.length + span.end - span.start
                size = most * cython.sizeof(cython.uint)
                self.text = cython.cast("unsigned int*", self._text.reserve(size))
                self.length += self.kbest.viterbi.lattice.write_surface(
                    step.entry, span, self.text + self.length
                )
            word.text_end = self.length
            if word.start < context:
                self.first += 1
            else:
                self.unigram += step.unigram
                self.ngram += step.ngram
                self.bigram += step.bigram if step.order > 1 else 0
                self.unknown_bigram += step.bigram if step.order == 1 else 0
                self.unknown_count += step.order == 1
            if step.span == NONE:
                return 0
            self.count += 1
            suffix = self.kbest.suffixes[suffix].rest

    def text_between(self, start: int, end: int) -> str:
        text: str = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, self.text + start, end - start)
        return text
