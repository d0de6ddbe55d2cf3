# Asks the processor for a cache line that will be read soon.

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil
