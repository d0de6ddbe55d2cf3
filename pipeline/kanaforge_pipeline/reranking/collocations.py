"""Pairs of content words that stand near each other far more often than chance would have it.

Vectors generalise, but blur. These pairs remember that a cloud is 厚い and a soup 熱い.
"""

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.reranking.sample import SampledBatch, sample_content_words
from kanaforge_pipeline.storage.parquet import WrittenFile, write_table
from kanaforge_schemas.reranking_tables import COLLOCATIONS

SAMPLE_TOKENS = 50_000_000
WINDOW = 2
MIN_RATIO = 3.0
SMOOTHING = 0.5


def write_collocations(job: Job, sample: list[SampledBatch]) -> WrittenFile:
    lemmas, sentences = sample_content_words(job, sample, SAMPLE_TOKENS)
    words = np.asarray(sentences.flatten())
    sentence = np.asarray(sentences.value_parent_indices())
    keys = []
    for distance in range(1, WINDOW + 1):
        together = sentence[distance:] == sentence[:-distance]
        one, other = words[:-distance][together], words[distance:][together]
        keys.append(np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))
    pairs = np.concatenate(keys)
    pairs.sort()
    total = len(pairs)
    pairs, counts = np.unique(pairs[1:][pairs[1:] == pairs[:-1]], return_counts=True)
    counts += 1  # the first of each run was left out, and with it every pair seen once
    first, second = pairs >> 32, pairs & 0xFFFFFFFF

    shares = np.bincount(words) / max(len(words), 1)
    ratio = (counts + SMOOTHING) / (2 * total * shares[first] * shares[second] + SMOOTHING)
    kept = np.flatnonzero(ratio > MIN_RATIO)
    columns = {
        "lemma1": lemmas.take(first[kept]),
        "lemma2": lemmas.take(second[kept]),
        "count": counts[kept],
        "cost": -np.log(ratio[kept]),
    }
    return write_table(job.folder, COLLOCATIONS, columns)
