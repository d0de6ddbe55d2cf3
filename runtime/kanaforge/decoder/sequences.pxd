cimport cython
from kanaforge.decoder.ngrams cimport Ngrams

cdef enum:
    SLOT_BITS = 10
    SLOTS = 1 << SLOT_BITS

cdef struct Ending:  # the last four symbols of a sequence
    unsigned long long symbols  # 16 bits each
    int cost  # of the last one
    int arcs[2]  # as in a step
    bint is_set

@cython.final
cdef class Sequence:
    cdef Ngrams ngrams
    cdef Ending recent[SLOTS]
    cdef Ending last

    cdef void begin(self) noexcept nogil
    @cython.locals(symbols=cython.ulonglong, golden=cython.ulonglong)
    cdef int add(self, int symbol) noexcept nogil
    cdef void _look_up(self, int symbol, Ending* ending) noexcept nogil
