cimport cython

cdef Py_ssize_t _MAX_BRACKETED
cdef str _OPENERS, _CLOSERS
cdef bytes _KINDS
cdef int _HIRAGANA, _KATAKANA, _KANJI, _HOLE, _STOP, _OPEN, _CLOSE, _NEWLINE

@cython.locals(sentences=list, with_hole=Py_ssize_t, foreign=Py_ssize_t, start=Py_ssize_t,
               end=Py_ssize_t, kinds=int)
cpdef tuple split_sentences(str text, bint needs_kana)

@cython.locals(code=cython.uint)
cdef int _kind_at(str text, Py_ssize_t i) noexcept

@cython.locals(kinds=int, i=Py_ssize_t)
cdef int _kinds_within(str text, Py_ssize_t start, Py_ssize_t end) noexcept

@cython.locals(limit=Py_ssize_t, i=Py_ssize_t, end=Py_ssize_t, kind=int)
cdef Py_ssize_t _sentence_end(str text, Py_ssize_t start) except -1

@cython.locals(opener=Py_UCS4, closer=Py_UCS4, character=Py_UCS4, which=Py_ssize_t,
               depth=Py_ssize_t, i=Py_ssize_t)
cdef Py_ssize_t _bracket_end(str text, Py_ssize_t opening, Py_ssize_t limit) except -1

cdef bint _quotation_stands_alone(str text, Py_ssize_t end) except -1

@cython.locals(before=int, follows_japanese=bint, is_in_name=bint)
cdef bint _ends_sentence(str text, Py_ssize_t first, Py_ssize_t end) except -1

@cython.locals(i=Py_ssize_t)
cdef Py_ssize_t _forced_end(str text, Py_ssize_t start, Py_ssize_t limit) except -1
