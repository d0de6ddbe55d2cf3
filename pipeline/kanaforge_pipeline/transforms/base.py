"""From a base model's tables to what reading, tokenizing and training would have given."""

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.base import sentences
from kanaforge_pipeline.base.vectors import copy_vectors
from kanaforge_pipeline.corpus.sources.reading import Corpus
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.tokens.shards import TokenShard
from kanaforge_pipeline.transforms.stage import Stage, Start


class AddBase(Stage):
    """Adds the base's sentences to the corpus, and their token shards to the others."""

    name = "base"

    def expand(
        self, inputs: tuple[PCollection[Corpus], PCollection[TokenShard]]
    ) -> tuple[PCollection[Corpus], PCollection[TokenShard]]:
        corpus, tokens = inputs
        words = (corpus.pipeline | Start(),) | self.join(sentences.recover_words)
        files = (words,) | self.join(sentences.list_sentence_files)
        unpacked = files | self.each(sentences.unpack_sentences)
        corpus = (corpus, words, unpacked) | self.join(sentences.add_base)
        return corpus, (tokens, unpacked) | beam.Flatten()


class KeepVectors(Stage):
    """Writes the base's word vectors."""

    name = "base"

    def expand(self, begin: beam.pvalue.PBegin) -> PCollection[WrittenFile]:
        return (begin | Start(),) | self.join(copy_vectors)
