# The records that the compiled modules share. Costs are integers: see index/format.py.

cdef enum:
    NONE = -1
    INFINITE = 0x70000000

cdef struct LexiconEntry:  # a way to write a reading; the layout is index.format.ENTRY
    int word
    int text
    short cost
    unsigned short word_class
    unsigned short vector
    unsigned short length

cdef struct LatticeSpan:  # the entries that cover one stretch of the input, the cheapest first
    const LexiconEntry* entries
    int count
    int start
    int end
    int next  # another span with the same end

cdef struct History:  # what the model knows of the words so far
    int word_class
    int first[3]  # the arcs after the last one, two and three words
    int end[3]
    int word_backoff
    int longer_backoffs[2]

cdef struct Move:  # a step whose cost is not yet known
    const LexiconEntry* entry
    int source
    int span

cdef struct Step:  # one entry after one state
    const LexiconEntry* entry
    int cost  # of the best path up to and including this step
    int unigram
    int bigram
    int ngram
    int order
    int arcs[2]  # the bigram and trigram that it ends, where longer n-grams go on from them
    int source  # the state before
    int span
    int next  # another step into the same state

cdef struct State:  # all paths to one position that the model cannot tell apart any more
    History history
    int cost
    int steps  # the first of the steps into it

cdef struct Suffix:  # the end of a path, from one state on
    unsigned long long hash
    int cost
    int total  # with the best way to reach the state
    int state
    int step
    int rest  # the suffix after that step
    int next  # another suffix that was taken up at the same state

cdef struct Word:  # a step of a finished path
    const Step* step
    int start  # in the input
    int end
    int text_start  # in the path's text
    int text_end

cdef struct PackedWord:  # a word as Python receives it
    int start
    int end
    int text_start
    int text_end
    int word
    int word_class
    int vector
    int unigram
    int bigram
    int ngram
    int order
