cdef enum:
    MAX_NEIGHBOURS = 12

cdef int CONTENT_WORDS, RANKS, LINK_WORDS, OTHER_LINK, CONTENT_LINK, LINKS
cdef int ADJACENT_SLOTS, MAX_DISTANCE, FUNCTION_KINDS, LINK_KINDS

cdef struct Neighbour:
    int position
    int slot
    int rank  # among the content words on its side, from 1; 0 in an adjacent slot

cpdef int link_of(int row, int kind) noexcept nogil
cdef int list_neighbours(const int* links, int count, int target, Neighbour* found) noexcept nogil
