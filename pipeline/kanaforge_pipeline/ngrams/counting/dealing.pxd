cimport cython
from libc.stdint cimport int32_t, int64_t

cdef int64_t _MIXER, _LOW_32_BITS

@cython.locals(
    row=int64_t, sentence=int64_t, place=int64_t, end=int64_t, word=int64_t, last=int64_t,
    before_last=int64_t, splitter=int64_t, mixed=int64_t,
)
cpdef void assign_partitions(
    const int32_t[::1] words, const int32_t[::1] offsets, const int32_t[::1] first,
    const int32_t[::1] size, int32_t[::1] assigned,
)

@cython.locals(
    row=int64_t, sentence=int64_t, place=int64_t, end=int64_t, at=int64_t, word=int32_t,
    last=int32_t, second=int32_t, third=int32_t,
)
cpdef void deal(
    const int32_t[::1] words, const int32_t[::1] offsets, const int32_t[::1] assigned,
    int32_t[::1] next_places, int32_t[:, ::1] columns,
)
