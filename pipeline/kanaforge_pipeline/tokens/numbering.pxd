cimport cython

cdef object FIRST_UNKNOWN_ID

@cython.locals(key=object, number=object)
cpdef number_tokens(sentences, describe, dict described)
