"""The whole build, from sources to a published model. Each stage is in `transforms/`."""

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.corpus.sources.reading import NumberedPiece
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.publishing.summary import Summary
from kanaforge_pipeline.transforms.base import AddBase, KeepVectors
from kanaforge_pipeline.transforms.corpus import (
    Account,
    FormBatches,
    ListPieces,
    ReadPieces,
    SelectAll,
    SelectSentences,
    TakeStock,
    Tokenize,
)
from kanaforge_pipeline.transforms.lexicon import ListDictionary, WriteLexicon
from kanaforge_pipeline.transforms.ngrams import (
    CountOrders,
    DeliverCounts,
    EstimateCosts,
    ListWords,
    Shuffle,
    WeighSources,
    WriteSentences,
)
from kanaforge_pipeline.transforms.release import (
    DraftManifest,
    FitWeights,
    Judge,
    MeasureFallbacks,
    PackNgrams,
    Publish,
    WriteIndex,
    WriteReport,
)
from kanaforge_pipeline.transforms.reranking import (
    DescribeWords,
    JoinVectors,
    ModelSequences,
    SampleSentences,
    TrainSkipGram,
)
from kanaforge_pipeline.transforms.stage import CacheFiles, Files


def build_model(pipeline: beam.Pipeline, job: Job) -> PCollection[Summary]:
    return build_from_pieces(pipeline | ListPieces(job), job)


def build_from_pieces(pieces: PCollection[NumberedPiece], job: Job) -> PCollection[Summary]:
    dictionary = pieces.pipeline | ListDictionary(job)

    sentences = pieces | ReadPieces(job)
    corpus = sentences | TakeStock(job)
    tokens = sentences | Tokenize(job)
    cached = [dictionary, sentences, tokens]
    if job.settings.base:
        corpus, tokens = (corpus, tokens) | AddBase(job)
    selections = corpus | SelectSentences(job)
    accounting = (corpus, selections) | Account(job)
    batches = (tokens, selections) | FormBatches(job)

    words = batches | ListWords(job)
    written = (batches, words) | WriteSentences(job)
    counts = (batches, words) | Shuffle(job) | CountOrders(job)
    parameters = counts | WeighSources(job)
    lexicon = (dictionary, corpus, words, counts, parameters) | WriteLexicon(job)
    costs = (counts, parameters) | EstimateCosts(job)

    sample = written | SampleSentences(job)
    if job.settings.kept_weights:
        vectors = pieces.pipeline | KeepVectors(job)
    else:
        cached.append(blocks := (sample, words) | TrainSkipGram(job))
        vectors = (words, blocks) | JoinVectors(job)
    sequences = sample | ModelSequences(job)
    traits = (lexicon, parameters) | DescribeWords(job)
    reranking = (vectors, sequences, traits) | "reranking" >> Files()

    tables = (words, written, counts, costs, lexicon, reranking) | "tables" >> Files()
    index = (tables, costs | PackNgrams(job)) | WriteIndex(job)
    weights = (written, index) | FitWeights(job)
    model = (tables, index) | "model" >> Files()

    verdict = (model, weights, accounting) | Judge(job)
    fallbacks = (written, counts, parameters, index) | MeasureFallbacks(job)
    draft = (corpus, accounting, counts, parameters, weights) | DraftManifest(job)
    report = (draft, counts, weights, fallbacks, verdict) | WriteReport(job)

    files = (model, corpus, report) | Files()
    return (draft, files, verdict, tuple(cached) | CacheFiles()) | Publish(job)


def count_pieces(pieces: PCollection[NumberedPiece], job: Job) -> PCollection[str]:
    """The part of the build that ends with the counts."""
    sentences = pieces | ReadPieces(job)
    selections = sentences | SelectAll(job)
    accounting = (sentences | TakeStock(job), selections) | Account(job)
    batches = (sentences | Tokenize(job), selections) | FormBatches(job)
    counts = (batches, batches | ListWords(job)) | Shuffle(job) | CountOrders(job)
    return (counts, accounting) | DeliverCounts(job)
