"""From batches of tokens to the vocabulary, the counts and the costs."""

from collections.abc import Iterable

import apache_beam as beam
from apache_beam import PCollection
from apache_beam.metrics import Metrics

from kanaforge_pipeline.corpus.selection.selection import Accounting
from kanaforge_pipeline.ngrams.counting import delivery, orders, shuffle
from kanaforge_pipeline.ngrams.counting.orders import (
    CountedNgrams,
    CountedPartition,
    GatheredFamily,
)
from kanaforge_pipeline.ngrams.counting.shuffle import ShuffledBatch
from kanaforge_pipeline.ngrams.estimating import costs
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters, choose_parameters
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.tokens.batches import Batch
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences, await_words, write_sentences
from kanaforge_pipeline.tokens.vocabulary import listing
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.transforms.stage import COUNTERS, Stage


class ListWords(Stage):
    """Writes `vocabulary` and `classes`."""

    name = "vocabulary"

    def expand(self, batches: PCollection[Batch]) -> PCollection[ListedWords]:
        forms = batches | self.each(listing.count_forms)
        groups = (forms,) | self.join(listing.list_groups) | self.each(listing.add_up_group)
        return (forms, groups) | self.join(listing.number_words) | beam.Map(_count_tokens)


class WriteSentences(Stage):
    """Writes `sentences`."""

    name = "sentences"

    def expand(
        self, inputs: tuple[PCollection[Batch], PCollection[ListedWords]]
    ) -> PCollection[WrittenSentences]:
        return inputs | self.join(await_words) | self.each(write_sentences)


class Shuffle(Stage):
    """Deals each batch's 4-grams out to the partitions."""

    name = "shuffle"

    def expand(
        self, inputs: tuple[PCollection[Batch], PCollection[ListedWords]]
    ) -> PCollection[ShuffledBatch]:
        return inputs | self.join(shuffle.plan_partitions) | self.each(shuffle.shuffle_batch)


class CountOrders(Stage):
    """Writes `counts/`."""

    name = "count"

    def expand(self, batches: PCollection[ShuffledBatch]) -> PCollection[CountedNgrams]:
        families = (
            (batches,)
            | self.join(shuffle.list_partitions)
            | self.each(orders.count_partition)
            | beam.Map(_by_family)
            | beam.GroupByKey()
            | beam.MapTuple(_gathered)
            | self.each(orders.count_family)
        )
        return (families,) | self.join(orders.count_unigrams)


class DeliverCounts(Stage):
    """Puts the count tables into the output folder, and gives their paths."""

    name = "deliver"

    def expand(
        self, inputs: tuple[PCollection[CountedNgrams], PCollection[Accounting]]
    ) -> PCollection[str]:
        return (inputs | self.join(delivery.deliver_counts),) | self.join(delivery.clear_scratch)


class WeighSources(Stage):
    """Chooses the sources' weights, the discounts and the pruning."""

    name = "costs"

    def expand(self, counts: PCollection[CountedNgrams]) -> PCollection[Parameters]:
        return (counts,) | self.join(choose_parameters)


class EstimateCosts(Stage):
    """Writes `costs/`."""

    name = "costs"

    def expand(
        self, inputs: tuple[PCollection[CountedNgrams], PCollection[Parameters]]
    ) -> PCollection[WrittenFile]:
        families = inputs | self.join(costs.list_families) | self.each(costs.estimate_family)
        return (*inputs, families) | self.join(costs.finish_costs)


def _by_family(partition: CountedPartition) -> tuple[int, CountedPartition]:
    return partition.family.start, partition


def _gathered(_first: int, partitions: Iterable[CountedPartition]) -> GatheredFamily:
    return GatheredFamily(tuple(partitions))


def _count_tokens(words: ListedWords) -> ListedWords:
    Metrics.counter(COUNTERS, "tokens").inc(words.tokens)
    return words
