"""From the sources to sentences, and to batches of their tokens."""

from collections.abc import Mapping
from typing import Any

import apache_beam as beam
from apache_beam import PCollection
from apache_beam.metrics import Metrics
from apache_beam.transforms.window import GlobalWindows

from kanaforge_pipeline.corpus import documents
from kanaforge_pipeline.corpus.selection import selection
from kanaforge_pipeline.corpus.selection.selection import Accounting, Selection
from kanaforge_pipeline.corpus.sources import reading
from kanaforge_pipeline.corpus.sources.inputs import InputFile
from kanaforge_pipeline.corpus.sources.reading import (
    Corpus,
    NumberedPiece,
    ReadPiece,
    SentenceShard,
)
from kanaforge_pipeline.settings import Source
from kanaforge_pipeline.tokens.batches import Batch, form_batches
from kanaforge_pipeline.tokens.shards import TokenShard
from kanaforge_pipeline.tokens.tokenizing import tokenize_shard
from kanaforge_pipeline.transforms.stage import COUNTERS, Stage, Start


class ListPieces(Stage):
    """Divides the files of the job's sources."""

    name = "read"

    def expand(self, begin: beam.pvalue.PBegin) -> PCollection[NumberedPiece]:
        return (begin | Start(),) | self.join(reading.list_pieces)


class StoreTexts(Stage):
    """Writes the documents of each source to files, and divides those."""

    name = "read"

    def expand(self, texts: Mapping[str, PCollection[str]]) -> PCollection[NumberedPiece]:
        size = documents.FILE_CHARACTERS
        stored = []
        for name, elements in texts.items():
            if not elements.windowing.is_default():
                elements |= f"{name}: one window" >> beam.WindowInto(GlobalWindows())
            source = documents.documents_source(name, self.job.scratch)
            batching = beam.BatchElements(size, size, element_size_fn=documents.document_size)
            elements |= f"{name}: batch" >> batching
            stored.append(elements | f"{name}: write" >> beam.Map(_stored, source))
        inputs = stored[0].pipeline | Start(), stored | beam.Flatten()
        return inputs | self.join(documents.list_stored_pieces)


class ReadPieces(Stage):
    """Cleans each piece into sentence shards. Cached."""

    name = "read"

    def expand(self, pieces: PCollection[NumberedPiece]) -> PCollection[ReadPiece]:
        return pieces | self.each(reading.read_piece)


class TakeStock(Stage):
    """Sums up what was read, and fails the build if that cannot be used."""

    name = "read"

    def expand(self, pieces: PCollection[ReadPiece]) -> PCollection[Corpus]:
        return (pieces,) | self.join(reading.take_stock)


class SelectSentences(Stage):
    """Drops repeats, and holds some documents out."""

    name = "select"

    def expand(self, corpus: PCollection[Corpus]) -> PCollection[Selection]:
        sections = (corpus,) | self.join(selection.list_sections)
        scanned = sections | self.each(selection.scan_section)
        groups = (scanned,) | self.join(selection.judge_sections)
        repeats = groups | self.each(selection.find_repeats)
        dealt = (groups, repeats) | self.join(selection.deal_repeats)
        return dealt | self.each(selection.select_section)


class SelectAll(Stage):
    """Counts every sentence."""

    name = "select"

    def expand(self, pieces: PCollection[ReadPiece]) -> PCollection[Selection]:
        return pieces | self.each(selection.select_all)


class Account(Stage):
    """Adds up what became of the documents and sentences, also in Beam's counters."""

    name = "select"

    def expand(
        self, inputs: tuple[PCollection[Corpus], PCollection[Selection]]
    ) -> PCollection[Accounting]:
        return inputs | self.join(selection.account) | beam.Map(_count_fates)


class Tokenize(Stage):
    """Cuts the sentences of each shard into words. Cached."""

    name = "tokenize"

    def expand(self, pieces: PCollection[ReadPiece]) -> PCollection[TokenShard]:
        return pieces | beam.FlatMap(_sentence_shards) | self.each(tokenize_shard)


class FormBatches(Stage):
    """Pairs each token shard with its selection, and groups them."""

    name = "tokenize"

    def expand(
        self, inputs: tuple[PCollection[TokenShard], PCollection[Selection]]
    ) -> PCollection[Batch]:
        return inputs | self.join(form_batches)


def _stored(texts: Any, source: Source) -> InputFile:
    return documents.store_documents(texts, source)


def _sentence_shards(piece: ReadPiece) -> list[SentenceShard]:
    return list(piece.shards)


def _count_fates(accounting: Accounting) -> Accounting:
    for account in accounting.by_source.values():
        for unit in ("documents", "sentences"):
            Metrics.counter(COUNTERS, unit).inc(account[unit]["kept"])
            Metrics.counter(COUNTERS, f"{unit}_held_out").inc(account[unit]["held_out"])
            for reason, count in account[unit]["dropped"].items():
                Metrics.counter(COUNTERS, f"{unit}_dropped_{reason}").inc(count)
    return accounting
