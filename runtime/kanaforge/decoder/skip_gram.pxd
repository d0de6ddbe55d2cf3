cimport cython
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.path cimport Path
from kanaforge.decoder.records cimport Word

cdef int NO_VECTOR, MEAN_OF_KANJI, MAX_KANJI_OF_WORD, CHARACTER_CODES

cdef enum:
    CACHE_LINE = 64
    RECENT_BITS = 9
    RECENT_PAIRS = 1 << RECENT_BITS

cdef struct Recipe:  # how a word's vectors are made
    unsigned long long parts  # 16 bits each: its class, then the rows whose mean is added
    bint is_made

cdef struct ScoredPair:
    unsigned long long target  # as `Recipe.parts`
    unsigned long long other
    int slot  # counted from 1, so that an empty record matches nothing
    int score

@cython.final
cdef class SkipGram:
    cdef const signed char[::1] inputs, outputs, class_inputs, class_outputs, slots
    cdef const unsigned short[::1] kanji_rows
    cdef Memory _recipes, _vectors
    cdef Recipe* recipes
    cdef short* vectors
    cdef ScoredPair recent[RECENT_PAIRS]
    cdef int dimensions
    cdef double unit

    cdef int load(self, Path path) except -1 nogil
    @cython.locals(golden=cython.ulonglong, mixed=cython.ulonglong)
    cdef double cost(self, int target, int other, int slot) noexcept nogil
    @cython.locals(rows=cython.ulonglong, count=int)
    cdef inline unsigned long long _rows(self, Path path, const Word* word) noexcept nogil
    @cython.locals(total=int)
    cdef int _score(self, int target, int other, int slot) noexcept nogil
    cdef inline short* _made(self, int number) noexcept nogil

@cython.locals(rest=cython.ulonglong, count=int)
cdef void _mix(unsigned long long parts, const signed char* rows, const signed char* class_rows,
               int dimensions, short* vector) noexcept nogil
