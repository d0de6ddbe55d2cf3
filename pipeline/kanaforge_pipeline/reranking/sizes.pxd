# The sizes that the trainer is compiled for.

cdef enum:
    LANES = 16
    WINDOW = 64  # words of a sentence that are trained on together
    MAX_DIMENSIONS = 128
    NEGATIVES = 5
    MAX_CANDIDATES = 16
    PARTS = 5  # of a word: its lemma, its part of speech, and up to three kanji
    FIRST_KANJI = 2
