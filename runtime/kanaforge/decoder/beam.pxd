cimport cython
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.ngrams cimport Ngrams
from kanaforge.decoder.records cimport Step

cdef struct Group:  # the steps that would share a state
    int key
    int slot  # in the hash table
    int best  # its cheapest step
    int cost  # of that step
    int rank  # in the beam, or NONE

@cython.final
cdef class Beam:
    cdef Ngrams ngrams
    cdef Memory _groups, _slots, _best
    cdef Group* groups
    cdef Group** best
    cdef int* slots
    cdef int group_count, slot_count

    @cython.locals(limit=int, group_count=int)
    cdef int merge(self, Step* steps, int count, int margin, bint as_one) except -1 nogil
    @cython.locals(kept=int)
    cdef int choose(self, int width) except -1 nogil
    cdef int _make_slots(self, int count) except -1 nogil
    cdef inline int _state_key(self, const Step* step) noexcept nogil
