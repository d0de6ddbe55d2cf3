"""A program that runs only the stages up to the count and cost tables, on the local runner.

In a build they share the workers with other branches, so that no stretch of time is theirs.
Its arguments: a model whose sources and cache it uses, a folder to work in, and a file for the
seconds from the token shards to the last table.
"""

import sys
from pathlib import Path
from typing import Any

from kanaforge_pipeline.runners.machine import configure_libraries


def main(model: str, output: str, result: str) -> None:
    configure_libraries()
    import apache_beam as beam

    from kanaforge.model.tables import ModelTables
    from kanaforge_pipeline.release.publishing.run_ids import new_version
    from kanaforge_pipeline.release.publishing.workspace import new_job
    from kanaforge_pipeline.runners.beam_options import beam_options
    from kanaforge_pipeline.runners.runners import Runner
    from kanaforge_pipeline.settings import BuildSettings, Source
    from kanaforge_pipeline.transforms import corpus, ngrams
    from kanaforge_pipeline.transforms.stage import TaskRecords

    built = ModelTables.open(model).manifest.parameters
    sources = tuple(Source(**source) for source in built["sources"])
    job = new_job(settings := BuildSettings(sources, output, built["cache"]), new_version())

    def save_seconds(_key: int, tasks: Any) -> None:
        start = min(task.started for task in tasks if task.step.stage == "vocabulary")
        Path(result).write_text(str(max(task.started + task.seconds for task in tasks) - start))

    def graph(pipeline: beam.Pipeline) -> None:
        sentences = pipeline | corpus.ListPieces(job) | corpus.ReadPieces(job)
        selections = sentences | corpus.TakeStock(job) | corpus.SelectSentences(job)
        batches = (sentences | corpus.Tokenize(job), selections) | corpus.FormBatches(job)
        shuffled = (batches, batches | ngrams.ListWords(job)) | ngrams.Shuffle(job)
        counts = shuffled | ngrams.CountOrders(job)
        costs = (counts, counts | ngrams.WeighSources(job)) | ngrams.EstimateCosts(job)
        tasks = (costs,) | TaskRecords() | beam.WithKeys(0) | beam.GroupByKey()
        tasks | beam.MapTuple(save_seconds)

    Runner(beam_options(), settings).run(graph)


if __name__ == "__main__":
    main(*sys.argv[1:])
