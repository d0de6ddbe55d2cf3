cimport cython
from kanaforge.decoder.feature_values cimport FeatureValues
from kanaforge.decoder.pairs cimport Pairs
from kanaforge.decoder.path cimport Path
from kanaforge.decoder.records cimport Word
from kanaforge.decoder.sequences cimport Sequence

cdef int TRAITS, CHARACTER_CODES, NAME, NUMERAL, ADVERB, PARTICLE, HELPER
cdef int FEW_SOURCES, NOUN, VERB, ADJECTIVE, PREFIX, SUFFIX
cdef double SHORT_TEXT, UNIT, TRAIT_UNIT

@cython.final
cdef class Features:
    cdef Pairs pairs
    cdef Sequence characters, classes
    cdef const unsigned char[::1] class_kinds
    cdef const signed char[::1] word_traits

    cdef int measure(self, Path path, double* numbers) except -1 nogil
    cdef void _measure_shortness(self, Path path, double few_sources, FeatureValues* values) noexcept nogil
    cdef double _character_cost(self, Path path) noexcept nogil
    cdef double _class_cost(self, Path path) noexcept nogil
    cdef int _mixed_numerals(self, Path path) noexcept nogil
    cdef int _kind(self, const Word* word) noexcept nogil

cdef bint _is_hiragana(Path path, const Word* word) noexcept nogil
cdef bint _is_title(Path path, const Word* word) noexcept nogil
cdef int _numeral_style(Path path, const Word* word) noexcept nogil
