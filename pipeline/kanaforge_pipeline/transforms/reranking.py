"""From one sample of the counted sentences to the tables under `reranking/`."""

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.lexicon.writing import WrittenLexicon
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.reranking.collocations import write_collocations
from kanaforge_pipeline.reranking.embeddings import (
    TrainedBlock,
    list_blocks,
    train,
    write_embeddings,
)
from kanaforge_pipeline.reranking.sample import SampledBatch, sample_batch
from kanaforge_pipeline.reranking.sequences import write_character_model, write_class_model
from kanaforge_pipeline.reranking.traits import write_traits
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.transforms.stage import Stage


class SampleSentences(Stage):
    """The sample has a limited size, and so has all that is trained on it."""

    name = "sample"

    def expand(self, batches: PCollection[WrittenSentences]) -> PCollection[SampledBatch]:
        return batches | self.each(sample_batch)


class TrainSkipGram(Stage):
    """Trains each block of the word vectors. Cached."""

    name = "skip-gram"

    def expand(
        self, inputs: tuple[PCollection[SampledBatch], PCollection[ListedWords]]
    ) -> PCollection[TrainedBlock]:
        return inputs | self.join(list_blocks) | self.each(train)


class JoinVectors(Stage):
    """Writes the word vectors."""

    name = "skip-gram"

    def expand(
        self, inputs: tuple[PCollection[ListedWords], PCollection[TrainedBlock]]
    ) -> PCollection[WrittenFile]:
        return inputs | self.join(write_embeddings)


class ModelSequences(Stage):
    """Writes the n-grams of characters and of classes, and the collocations."""

    name = "sequences"

    def expand(self, sample: PCollection[SampledBatch]) -> PCollection[WrittenFile]:
        models = (write_character_model, write_class_model, write_collocations)
        return [(sample,) | self.join(write) for write in models] | beam.Flatten()


class DescribeWords(Stage):
    """Writes the word traits."""

    name = "lexicon"

    def expand(
        self, inputs: tuple[PCollection[WrittenLexicon], PCollection[Parameters]]
    ) -> PCollection[WrittenFile]:
        return inputs | self.join(write_traits)
