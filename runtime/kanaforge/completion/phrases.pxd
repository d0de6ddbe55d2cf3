cimport cython
from kanaforge.completion.next_words cimport NextWords, Shortlist, begin_shortlist
from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.lexicon_walk cimport LexiconWalk, Subtree
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.ngrams cimport Ngrams
from kanaforge.decoder.records cimport History, Step
from kanaforge.decoder.viterbi cimport Viterbi

cdef struct Phrase:  # one way to write what was typed and to go on from it
    History history
    int cost
    int entry  # its last word, or NONE if it ends where the typing does
    int parent  # the phrase before that word, or NONE if the word begins in what was typed
    int state  # of the search, after the words that were typed in full
    int added  # kana beyond what was typed
    bint is_continued
    double probability  # that it is right, and no longer phrase that is offered is
    double gain  # from taking it, over that of a shorter phrase that is offered

cdef int UNIT, BEAM, STATES, MARGIN, SPARE_WORDS, ROUNDS, CONTINUATIONS, WORD_COST
cdef double KEY_FOR_TAKING

@cython.final
cdef class PhraseSearch:
    cdef LexiconWalk lexicon
    cdef NextWords next_words
    cdef Lattice lattice
    cdef Viterbi viterbi
    cdef Ngrams ngrams
    cdef const unsigned char[::1] can_end
    cdef Memory _phrases, _text
    cdef Phrase* phrases
    cdef int count, lowest, context, margin

    cdef int _begin_phrases(self, int width) except -1
    cdef int _continue_phrases(self, int rounds) except -1
    cdef int _add(self, const History* history, int cost, int entry, int parent, int state,
                  int added) except -1
    cdef list _choose(self, int k)
    cdef void _discount(self, int chosen) noexcept
    cdef object _spell(self, int number)
    cdef str _typed_surface(self, int state)
