"""The whole build, from sources to a published model."""

import apache_beam as beam

from kanaforge_pipeline.corpus.selection import stage as selecting
from kanaforge_pipeline.corpus.sources import stage as reading
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.lexicon import stage as lexicon
from kanaforge_pipeline.ngrams.counting import higher_orders, lower_orders, shuffle
from kanaforge_pipeline.ngrams.estimating import costs, source_weights
from kanaforge_pipeline.release import index as indexing
from kanaforge_pipeline.release import weights as tuning
from kanaforge_pipeline.release.manifest import stage as describing
from kanaforge_pipeline.release.publishing import stage as publishing
from kanaforge_pipeline.report import stage as reporting
from kanaforge_pipeline.reranking import collocations, embeddings, sequences
from kanaforge_pipeline.runners.side_by_side import side_by_side
from kanaforge_pipeline.runners.stage import Stage, Start
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.tokens import stage as tokenizing
from kanaforge_pipeline.tokens.vocabulary import stage as vocabulary


def build_model(pipeline: beam.Pipeline, job: Job) -> beam.PCollection:
    return (
        pipeline
        | Start(BuildState(job))
        | Stage("read", reading.plan, reading.collect)
        | Stage("select", selecting.plan, selecting.collect)
        | Stage("tokenize", tokenizing.plan, tokenizing.collect)
        | Stage("vocabulary", vocabulary.plan, vocabulary.collect)
        | Stage("shuffle", shuffle.plan, shuffle.collect)
        | Stage("count and embed", *side_by_side(embeddings, sequences, higher_orders))
        | Stage("count bigrams", lower_orders.plan, lower_orders.collect)
        | Stage("weigh sources", source_weights.plan, source_weights.collect)
        | Stage("costs and lexicon", *side_by_side(lexicon, collocations, costs))
        | Stage("index", indexing.plan, indexing.collect)
        | Stage("tune", tuning.plan, tuning.collect)
        | Stage("report", reporting.plan, reporting.collect)
        | Stage("describe", describing.plan, describing.collect)
        | Stage("publish", publishing.plan, publishing.collect)
    )
