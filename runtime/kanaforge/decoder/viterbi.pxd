cimport cython
from kanaforge.decoder.beam cimport Beam
from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.lookahead cimport Lookahead
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.ngrams cimport Ngrams
from kanaforge.decoder.records cimport Move, State, Step

cdef int SHORT_INPUT, RIVAL_ALLOWANCE, MARGIN_FOR_A_PATH

@cython.final
cdef class Viterbi:
    cdef Lattice lattice
    cdef Ngrams ngrams
    cdef Lookahead lookahead
    cdef Beam beam
    cdef Memory _states, _steps, _moves, _candidates, _first_states
    cdef State* states
    cdef Step* steps
    cdef Move* moves
    cdef Step* candidates
    cdef int* first_states
    cdef int state_count, step_count, eos_share

    @cython.locals(is_short=bint, looks_ahead=bint)
    cdef int search(self, int width, int margin, int slack, int context, int k,
                    bint is_finished) except -1 nogil
    @cython.locals(lowest=int)
    cdef int _gather(self, int end, int rival, int margin, int slack) except -1 nogil
    @cython.locals(count=int)
    cdef int _list_moves(self, int end, int limit) except -1 nogil
    cdef int _keep_best(self, int count, int width, int margin, bint restarts) except -1 nogil
    cdef int _close(self) except -1 nogil
    cdef State* _add_state(self) except NULL nogil
    cdef inline void _link(self, const Step* step, State* state) noexcept nogil
