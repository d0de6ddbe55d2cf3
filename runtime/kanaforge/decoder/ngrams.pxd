cimport cython
from kanaforge.decoder.records cimport LexiconEntry, History, Move, State, Step

cdef unsigned int SCRAMBLER, KEY_MASK
cdef int KEY_BITS, KEY_SHIFT, COST_MASK, COST_ZERO, COST_STEP

@cython.final
cdef class Ngrams:
    cdef const unsigned int[::1] arcs, bigram_filter, branching
    cdef const int[::1] first_arcs
    cdef const unsigned char[::1] backoffs
    cdef const short[::1] unigram_costs
    cdef const signed char[::1] class_costs
    cdef int words, classes, known_class_share
    cdef LexiconEntry eos

    cdef void begin(self, History* history) noexcept nogil
    cdef void advance(self, const Step* step, History* history) noexcept nogil
    cdef void prefetch_history(self, const Step* step) noexcept nogil
    @cython.locals(arc=int)
    cdef int extend(self, const History* history, int cost, const LexiconEntry* entries, int count,
                    int limit, int margin, int slack, Step* steps) noexcept nogil
    @cython.locals(known=int, unknown=int, written=int, arc=int, cost=int)
    cdef int make_steps(self, const State* states, Move* moves, int count, int limit, int margin,
                        Step* steps) noexcept nogil
    cdef void follow(self, History* history, int word, int word_class, Step* step) noexcept nogil
    @cython.locals(order=int, bigram=int, ngram=int)
    cdef inline void _step(self, const History* history, int cost, const LexiconEntry* entry, int arc,
                           Step* step) noexcept nogil
    cdef inline int _class_cost(self, const History* history, const LexiconEntry* entry) noexcept nogil
    @cython.locals(passes=int)
    cdef inline int _may_follow(self, const History* history, const LexiconEntry* entry) noexcept nogil
    cdef inline int _aim(self, int first, int end, unsigned int key) noexcept nogil
    cdef inline int _find(self, int first, int end, unsigned int key) noexcept nogil
    cdef inline int _cost(self, int arc) noexcept nogil
    cdef inline int _if_branching(self, int arc) noexcept nogil
    cdef inline int _history_after(self, int arc) noexcept nogil

cdef unsigned int _key(const LexiconEntry* entry) noexcept nogil
cdef int _interpolate(int first, int end, unsigned int key) noexcept nogil
cdef int _count_bits(unsigned int bits) noexcept nogil
