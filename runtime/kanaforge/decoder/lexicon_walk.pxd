cimport cython
from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.records cimport LexiconEntry

cdef enum:
    MAX_DEPTH = 48  # longer readings are left out

cdef struct Subtree:  # the entries below some nodes: one run for each length of reading
    int first[MAX_DEPTH + 1]
    int end[MAX_DEPTH + 1]

cdef int KANA_KEY, KANA_CODES, AS_TYPED, AS_KATAKANA, REMEMBERED

@cython.final
cdef class LexiconWalk:
    cdef Lattice lattice
    cdef const LexiconEntry* entries
    cdef int entry_count
    cdef int first_nodes[MAX_DEPTH + 2]
    cdef int first_entries[MAX_DEPTH + 2]
    cdef Subtree readings
    cdef dict _spelled

    cdef int find(self, const unsigned short* keys, int length) noexcept
    cdef void below(self, int first, int end, int depth, Subtree* subtree) noexcept
    cdef int depth(self, int entry) noexcept
    cdef tuple spell(self, int entry)
    cdef int _last_node_up_to(self, int value, int column, int depth) noexcept
