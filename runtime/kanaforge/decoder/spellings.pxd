cimport cython
from kanaforge.decoder.lexicon_walk cimport LexiconWalk

cdef int LONGEST, MARGIN
cdef unsigned int MULTIPLIER

@cython.final
cdef class Spellings:
    cdef LexiconWalk lexicon
    cdef const unsigned short[::1] surfaces
    cdef int[::1] slots
    cdef unsigned int mask

    cdef list _entries(self, const unsigned short* units, int length, unsigned int state)

cdef unsigned int _step(unsigned int state, unsigned short unit) noexcept
