cimport cython
from kanaforge.decoder.feature_values cimport FeatureValues
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.neighbours cimport MAX_NEIGHBOURS, Neighbour
from kanaforge.decoder.path cimport Path
from kanaforge.decoder.records cimport Word

cdef int NO_VECTOR, MEAN_OF_KANJI, MAX_KANJI_OF_WORD, CHARACTER_CODES, CONTENT_LINK
cdef int NOUN, NAME, VERB, ADJECTIVE
cdef double COLLOCATION_UNIT

@cython.final
cdef class Vectors:
    cdef const signed char[::1] rows, class_rows
    cdef const unsigned short[::1] kanji_rows
    cdef Memory _of_path
    cdef short* of_path
    cdef int dimensions

    cdef int load(self, Path path) except -1 nogil
    @cython.locals(count=int)
    cdef void _add_kanji(self, Path path, const Word* word, short* vector) noexcept nogil

@cython.final
cdef class Pairs:
    cdef Vectors inputs, outputs
    cdef const signed char[::1] slots, partner_costs
    cdef const unsigned short[::1] partners
    cdef const int[::1] first_partners
    cdef const unsigned char[::1] class_kinds
    cdef Memory _links
    cdef Neighbour neighbours[MAX_NEIGHBOURS]
    cdef int dimensions
    cdef double unit

    cdef int measure(self, Path path, FeatureValues* values) except -1 nogil
    @cython.locals(seeks_noun=bint)
    cdef void _add_collocations(self, Path path, int target, int found, FeatureValues* values) noexcept nogil
    @cython.locals(total=int)
    cdef inline double _cost(self, int target, const Neighbour* neighbour) noexcept nogil
    cdef double _collocation(self, int one, int other) noexcept nogil
