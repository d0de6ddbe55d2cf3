"""Which worker counts which n-grams.

All n-grams with the same last history word form one *family* with their neighbours in the
vocabulary, so a family holds whole histories. A word too frequent for one partition, such as の,
is a family of several, split by the word before it. That keeps orders 3 and 4 whole.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kanaforge_pipeline.ngrams.counting.tally import Counts, Ids
from kanaforge_schemas.words import EOS_ID

MIN_PARTITION_TOKENS = 1_000_000
MAX_PARTITION_TOKENS = 8_000_000
# The commonest pairs of words, which cannot be split, are 1 to 2% of a corpus.
USUAL_PARTITIONS = 90


@dataclass(frozen=True)
class Partitioning:
    first_words: tuple[int, ...]
    """The lowest vocabulary id of each family."""
    sizes: tuple[int, ...]
    """How many partitions each family has."""

    @classmethod
    def balance(cls, word_counts: Counts) -> Partitioning:
        target = int(word_counts.sum()) // USUAL_PARTITIONS
        target = min(max(target, MIN_PARTITION_TOKENS), MAX_PARTITION_TOKENS)
        totals = np.append(0, np.cumsum(word_counts))
        first_words, sizes, word = [], [], 0
        while word < len(word_counts):
            first_words.append(word)
            sizes.append(max(1, round(word_counts[word] / target)))
            word = max(word + 1, int(np.searchsorted(totals, totals[word] + target, "right")) - 1)
        return cls(tuple(first_words), tuple(sizes))

    @property
    def count(self) -> int:
        return sum(self.sizes)

    def families(self) -> list[range]:
        """The partitions of each family."""
        ends = np.cumsum(self.sizes).tolist()
        return [range(end - size, end) for end, size in zip(ends, self.sizes, strict=True)]

    def assign(self, before_last: Ids, last: Ids, word: Ids) -> NDArray[np.uint16]:
        """The partition of each n-gram, given its last two history words and its word."""
        widths = np.diff(self.first_words, append=int(last.max(initial=self.first_words[-1])) + 1)
        first = np.repeat([family.start for family in self.families()], widths).astype(np.uint16)
        size = np.repeat(self.sizes, widths).astype(np.uint32)
        # Nothing comes before a sentence's opening <eos>, so its bigrams are split by their word.
        splitter = np.where(last == EOS_ID, word, before_last).view(np.uint32)
        mixed = splitter * np.uint32(0x9E3779B1) >> np.uint32(16)
        within = (mixed * size.take(last) >> np.uint32(16)).astype(np.uint16)
        partitions: NDArray[np.uint16] = first.take(last) + within
        return partitions
