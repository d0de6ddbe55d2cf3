cimport cython
from libc.stdint cimport int32_t, int64_t

@cython.locals(row=int64_t, value=int64_t)
cpdef void add_to_keys(const int32_t[::1] column, int32_t lowest, int shift, int64_t[::1] keys)

@cython.locals(last=int64_t, ngram=int64_t, row=int64_t)
cpdef void spread_counts(
    const int64_t[::1] bounds, const int32_t[::1] source, const int64_t[::1] count,
    int64_t[:, ::1] by_source,
)

@cython.locals(distinct=int32_t, row=int64_t, text=int32_t)
cpdef int renumber(
    const int32_t[::1] texts, const int32_t[::1] ids, int32_t[::1] numbers,
    int32_t[::1] renumbered, int32_t[::1] used,
)
