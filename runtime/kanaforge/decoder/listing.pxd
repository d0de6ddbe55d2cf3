from kanaforge.decoder.lattice cimport Lattice
from kanaforge.decoder.memory cimport Memory
from kanaforge.decoder.records cimport LexiconEntry, LatticeSpan

cdef list list_words(Lattice lattice, bint whole)
cdef void remove_words(Lattice lattice, object banned) except *
cdef str _surface(Lattice lattice, const LexiconEntry* entry, const LatticeSpan* span, Memory memory)
