"""Turns the form numbers of a batch's shards into the vocabulary's ids."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.tokens.batches import Batch, SelectedShard
from kanaforge_pipeline.tokens.shards import Tokens, read_tokens
from kanaforge_pipeline.tokens.vocabulary.words import RARE, Vocabulary, load_vocabulary
from kanaforge_schemas.words import UNKNOWN_ID


@dataclass(frozen=True)
class NumberedShard:
    files: SelectedShard
    tokens: Tokens
    form_ids: NDArray[np.int32]
    vocabulary: Vocabulary

    def word_ids(self, forms: pa.ListArray, fate: str) -> pa.ListArray:
        """Of sentences of this fate. A counted word that is not in the vocabulary is `RARE`."""
        words = self.form_ids.take(np.asarray(forms.flatten()))
        if fate == "counted" and (is_dropped := words == UNKNOWN_ID).any():
            words[is_dropped] = self.vocabulary.ids(pa.Table.from_pylist([RARE]))
        return pa.ListArray.from_arrays(forms.offsets, words)

    def counted(self) -> pa.ListArray:
        return self.word_ids(self.tokens.sentences.filter(self.files.chosen("counted")), "counted")


def number_shards(job: Job, batch: Batch) -> list[NumberedShard]:
    """All at once, since each look-up reads the whole vocabulary."""
    shards = [read_tokens(shard.tokens) for shard in batch.shards]
    vocabulary = load_vocabulary(job.folder)
    ids = vocabulary.ids(pa.concat_tables(shard.forms for shard in shards))
    by_shard = np.split(ids, np.cumsum([len(shard.forms) for shard in shards])[:-1])
    return [
        NumberedShard(*each, vocabulary)
        for each in zip(batch.shards, shards, by_shard, strict=True)
    ]
