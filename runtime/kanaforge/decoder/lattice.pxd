cimport cython
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.records cimport LexiconEntry, LatticeSpan

cdef int AS_TYPED, AS_KATAKANA, FIRST_OWN_TEXT, KANA_KEY, KANA_CODES, KATAKANA_SHIFT
cdef int MAX_KATAKANA, KANA_COST, KATAKANA_SLACK, KATAKANA_COST_STEP, NODE_BLOCK_BITS

@cython.final
cdef class Lattice:
    cdef const unsigned short[::1] labels, node_offsets, surfaces
    cdef const int[::1] node_bases
    cdef const unsigned char[::1] entry_bytes, katakana_costs
    cdef LexiconEntry unknown_kana, unknown_character, unknown_katakana
    cdef Memory _text, _keys, _reach, _spans, _ends, _own_entries
    cdef unsigned int* text
    cdef unsigned short* keys
    cdef int* reach
    cdef LatticeSpan* spans
    cdef int* first_span
    cdef int* last_span
    cdef LexiconEntry* own_entries
    cdef int length, text_length, span_count, own_count
    cdef bint has_scored_text, writes_scored_text  # see `OwnWord.scored_as`

    cdef void load(self, object query) except *
    cdef int add_dictionary_words(self) except -1 nogil
    cdef int add_unknown_katakana(self) except -1 nogil
    cdef int write_surface(self, const LexiconEntry* entry, const LatticeSpan* span,
                           unsigned int* surface) noexcept nogil
    cdef int displaced_word(self, const LexiconEntry* entry) noexcept nogil
    cdef bint ends_sentence(self, int position) noexcept nogil
    @cython.locals(start=int, end=int, surface=str, scored_as=str)
    cdef void _add_own_word(self, int offset, tuple word) except *
    cdef void _reserve_text(self, Py_ssize_t length) except *
    cdef void _append_text(self, str text, int length) except *
    cdef inline int _add_span(self, int start, int end, const LexiconEntry* entries,
                              int count) except -1 nogil
    cdef inline int _first(self, int node, int column) noexcept nogil
    cdef inline int _child(self, int node, int key) noexcept nogil
    cdef inline int _katakana_cost(self, int before_last, int last, int code) noexcept nogil

cdef int _key(unsigned int character, bint is_written) noexcept nogil
cdef void _fill(LexiconEntry* entry, tuple values) except *
