"""Which worker counts which n-grams.

All n-grams with the same last history word form one *family* with their neighbours in the
vocabulary, so a family holds whole histories. A word too frequent for one partition, such as の,
is a family of several, split by the word before it. That keeps orders 3 and 4 whole.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kanaforge_pipeline.ngrams.counting import dealing
from kanaforge_pipeline.ngrams.counting.tally import Counts, Ids
from kanaforge_schemas.words import MAX_ORDER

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

    def deal(self, sentences: pa.ListArray, vocabulary_size: int) -> list[Ids]:
        """Each partition's 4-grams, as a row of words, a row of those before them, and so on."""
        widths = np.diff(self.first_words, append=vocabulary_size)
        first = np.repeat(np.array([family.start for family in self.families()], np.int32), widths)
        size = np.repeat(np.array(self.sizes, np.int32), widths)
        words, offsets = np.asarray(sentences.values), np.asarray(sentences.offsets)
        assigned = np.empty(offsets[-1] - offsets[0] + len(sentences), np.int32)
        dealing.assign_partitions(words, offsets, first, size, assigned)
        counts = np.bincount(assigned, minlength=self.count)
        starts = (np.cumsum(counts) - counts).astype(np.int32)
        columns = np.empty((MAX_ORDER, len(assigned)), np.int32)
        dealing.deal(words, offsets, assigned, starts.copy(), columns)
        return np.split(columns, starts[1:], axis=1)
