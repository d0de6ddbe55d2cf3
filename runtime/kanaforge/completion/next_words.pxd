cimport cython
from kanaforge.decoder.lexicon_walk cimport LexiconWalk, Subtree
from kanaforge.decoder.ngrams cimport Ngrams, _interpolate, _key
from kanaforge.decoder.prefetching cimport prefetch
from kanaforge.decoder.records cimport History, Step

cdef enum:
    MAX_KEPT = 128
    FAVOURITES = 15
    BATCH = 32  # entries whose waits for memory overlap

cdef struct Shortlist:  # the cheapest entries so far, in order
    int entries[MAX_KEPT + 1]
    int costs[MAX_KEPT + 1]
    int count
    int most
    int limit  # a dearer entry would not get in

cdef unsigned int UNSCRAMBLER, KEY_MASK
cdef int KEY_SHIFT, BLOCK_BITS, SLOT_BITS, FEW_ARCS, FAVOURITE_COST, MANY_ARCS
cdef int SLACK, CLASS_SLACK

@cython.final
cdef class NextWords:
    cdef LexiconWalk lexicon
    cdef Ngrams ngrams
    cdef int[::1] usual_entries
    cdef int[:, ::1] favourites
    cdef short[::1] block_costs

    cdef void any_word(self, const History* history, Shortlist* found) noexcept
    cdef void word_in(self, const History* history, const Subtree* subtree,
                      Shortlist* found) noexcept
    @cython.locals(arc=int, count=int, kept=int)
    cdef void _try_arcs(self, const History* history, int level, const Subtree* subtree,
                        Shortlist* found) noexcept
    @cython.locals(count=int)
    cdef void _try_common(self, const History* history, int entry, int end, int least,
                          Shortlist* found) noexcept
    cdef void _prefetch(self, const History* history, const int* entries, int count) noexcept
    cdef int* _favourites(self, const History* history, int level) noexcept
    @cython.locals(arc=int, count=int, cost=int)
    cdef void _try_bigrams(self, const History* history, Shortlist* found) noexcept
    cdef inline int _word_of_arc(self, int arc) noexcept
    cdef bint _try(self, const History* history, int entry, Shortlist* found) noexcept

cdef void begin_shortlist(Shortlist* found, int most, int limit) noexcept
