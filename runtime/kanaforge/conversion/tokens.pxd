from kanaforge.decoder.records cimport PackedWord

cdef double UNIT

cpdef list unpack_tokens(str surface, bytes packed, object class_pos, object origins, int context)
