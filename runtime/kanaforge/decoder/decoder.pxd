cimport cython
from kanaforge.decoder.features cimport Features
from kanaforge.decoder.kbest cimport KBest
from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.path cimport Path
from kanaforge.decoder.viterbi cimport Viterbi

cdef int FEATURES, MAIN_WEIGHTS
cdef double UNIT

@cython.final
cdef class Decoder:
    cdef Lattice lattice
    cdef Viterbi viterbi
    cdef KBest kbest
    cdef Path path
    cdef Features features
    cdef Memory _numbers, _found
    cdef double* weights
    cdef double* values
    cdef int* found
    cdef tuple weight_vector
    cdef int k, beam, margin, slack, clear_lead, context
    cdef bint is_filled

    cdef void _load(self, object query, object search, tuple weights) except *
    cdef int _fill_lattice(self) except -1 nogil
    cdef int _find_paths(self, int reach) except -1 nogil
    cdef int _choose(self) except -1 nogil
    cdef double _rerank_cost(self, int suffix) except? -1 nogil
    cdef bytes _pack_words(self)
