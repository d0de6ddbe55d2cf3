cimport cython
from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.memory cimport Memory

cdef int USUAL_GAIN

cdef struct Outlook:  # the estimates at one position
    int rest  # from here to the end of the input
    int bypass  # of the best whole path so far that has a word across this position
    int first_leap

cdef struct Leap:  # a word that starts a better way to the end than any longer word does
    int end
    int cost  # with the rest after it
    int next  # a longer one from the same start

@cython.final
cdef class Lookahead:
    cdef Lattice lattice
    cdef Memory _outlooks, _leaps
    cdef Outlook* outlooks
    cdef Leap* leaps

    cdef int begin(self) except -1 nogil
    cdef void reach(self, int start, int cost) noexcept nogil
    cdef int rival_cost(self, int position) noexcept nogil

cdef int _estimate(int cost) noexcept nogil
