"""The loops that deal every 4-gram of a batch out to its partition, which is why they are compiled.

Sentence i is `words[offsets[i]:offsets[i + 1]]`. It has a 4-gram for each word and for the closing
`<eos>`, whose id is 0. Before its start, every word is `<eos>`.
"""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]

_MIXER = 0x9E3779B1
_LOW_32_BITS = 0xFFFFFFFF


def assign_partitions(words: Ids, offsets: Ids, first: Ids, size: Ids, assigned: Ids) -> None:
    """`first` and `size` give, for each word, the partitions of its family."""
    row = 0
    for sentence in range(offsets.shape[0] - 1):
        last = before_last = 0
        end = offsets[sentence + 1]
        for place in range(offsets[sentence], end + 1):
            word = words[place] if place < end else 0
            # Nothing comes before the opening <eos>, so its bigrams are split by their word.
            splitter = before_last if last else word
            mixed = (splitter * _MIXER & _LOW_32_BITS) >> 16
            assigned[row] = first[last] + (mixed * size[last] >> 16)
            before_last, last = last, word
            row += 1


def deal(words: Ids, offsets: Ids, assigned: Ids, next_places: Ids, columns: Ids) -> None:
    """Row 0 of `columns` gets the word, row 1 the one before it, and so on."""
    row = 0
    for sentence in range(offsets.shape[0] - 1):
        last = second = third = 0
        end = offsets[sentence + 1]
        for place in range(offsets[sentence], end + 1):
            word = words[place] if place < end else 0
            at = next_places[assigned[row]]
            next_places[assigned[row]] += 1
            columns[0, at], columns[1, at] = word, last
            columns[2, at], columns[3, at] = second, third
            third, second, last = second, last, word
            row += 1
