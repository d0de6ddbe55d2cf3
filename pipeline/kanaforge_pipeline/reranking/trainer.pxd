cimport cython
from kanaforge.decoder.neighbours cimport MAX_NEIGHBOURS, Neighbour
from kanaforge_pipeline.reranking.sizes cimport MAX_CANDIDATES, MAX_DIMENSIONS, WINDOW

@cython.final
cdef class Rows:
    cdef float[:, ::1] vectors
    cdef float[::1] squares
    cdef int dimensions
    cdef float rate

    cdef void prefetch(self, int row) noexcept nogil
    cdef void compose(self, const int* parts, float* vector) noexcept nogil
    cdef void learn(self, const int* parts, const float* gradient, float scale, float square) noexcept nogil
    @cython.locals(step=float)
    cdef void learn_row(self, int row, const float* gradient, float scale, float square) noexcept nogil

@cython.final
cdef class Trainer:
    cdef Rows inputs, outputs, slots
    cdef const int[:, ::1] parts, homophones
    cdef const int[::1] links, noise
    cdef const float[::1] keep, log_counts
    cdef int dimensions, rivals, drawn
    cdef unsigned long long state
    cdef float vectors[WINDOW][MAX_DIMENSIONS]
    cdef float gradients[WINDOW][MAX_DIMENSIONS]
    cdef float candidate_vectors[MAX_CANDIDATES][MAX_DIMENSIONS]
    cdef float context[MAX_DIMENSIONS]
    cdef float context_gradient[MAX_DIMENSIONS]
    cdef float scratch[MAX_DIMENSIONS]
    cdef float slopes[MAX_CANDIDATES]
    cdef int candidates[MAX_CANDIDATES]
    cdef int sentence_links[WINDOW]
    cdef bint is_used[WINDOW]
    cdef bint is_target[WINDOW]
    cdef Neighbour neighbours[MAX_NEIGHBOURS]

    @cython.locals(sentence=Py_ssize_t, start=int, end=int)
    cpdef void train(self, const int[::1] words, const int[::1] offsets)
    cdef void _train_window(self, const int* words, int count) noexcept nogil
    cdef void _train_word(self, const int* words, int count, int target) noexcept nogil
    cdef void _choose_candidates(self, int word) noexcept nogil
    @cython.locals(square=float, own_slope=float, rivals=int, count=int)
    cdef void _contrast(self) noexcept nogil
    @cython.locals(total=float, share=float)
    cdef void _add_softmax(self, int count) noexcept nogil
    cdef inline unsigned int _random(self) noexcept nogil

@cython.locals(kanji=int)
cdef float _share(const int* parts, int place) noexcept nogil
cdef void _clear(float* vector, int length) noexcept nogil
cdef void _add(float* total, const float* vector, float scale, int length) noexcept nogil
cdef void _add_product(float* total, const float* one, const float* other, int length) noexcept nogil
@cython.locals(total=float)
cdef float _dot(const float* one, const float* other, int length) noexcept nogil
