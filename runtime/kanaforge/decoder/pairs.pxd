cimport cython
from kanaforge.decoder.feature_values cimport FeatureValues
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.neighbours cimport MAX_NEIGHBOURS, Neighbour
from kanaforge.decoder.path cimport Path
from kanaforge.decoder.skip_gram cimport SkipGram

cdef int MEAN_OF_KANJI, CONTENT_LINK
cdef int NOUN, NAME, VERB, ADJECTIVE, ADVERB
cdef double COLLOCATION_UNIT

@cython.final
cdef class Pairs:
    cdef SkipGram skip_gram
    cdef const signed char[::1] partner_costs
    cdef const unsigned short[::1] partners
    cdef const int[::1] first_partners
    cdef const unsigned char[::1] class_kinds
    cdef Memory _links
    cdef int* nouns  # for each word of the path that is a predicate, the noun before it
    cdef Neighbour neighbours[MAX_NEIGHBOURS]

    @cython.locals(noun=int)
    cdef int measure(self, Path path, FeatureValues* values) except -1 nogil
    @cython.locals(is_predicate=bint, is_adjective=bint)
    cdef void _add_content_pair(self, Path path, int target, const Neighbour* neighbour, double cost,
                                FeatureValues* values) noexcept nogil
    cdef double _collocation(self, int one, int other) noexcept nogil
