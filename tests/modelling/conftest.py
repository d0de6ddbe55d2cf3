from types import SimpleNamespace

import apache_beam as beam
import pytest

from in_process import evaluate
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.transforms import corpus, ngrams


def up_to_costs(pipeline, job):
    sentences = pipeline | corpus.ListPieces(job) | corpus.ReadPieces(job)
    selections = sentences | corpus.TakeStock(job) | corpus.SelectSentences(job)
    batches = (sentences | corpus.Tokenize(job), selections) | corpus.FormBatches(job)
    words = batches | ngrams.ListWords(job)
    counts = (batches, words) | ngrams.Shuffle(job) | ngrams.CountOrders(job)
    parameters = counts | ngrams.WeighSources(job)
    (counts, parameters) | ngrams.EstimateCosts(job)
    return (counts, parameters) | beam.Flatten()


@pytest.fixture
def estimate(tmp_path_factory):
    """Runs the steps up to the costs in this process, on whitespace sentences by source name."""

    def run(sources, cache=None, weights=None, **settings):
        folder = tmp_path_factory.mktemp("steps")
        for name, sentences in sources.items():
            (folder / f"{name}.txt").write_text("".join(" ".join(s) + "\n" for s in sentences))
        given = tuple(
            Source(name, "text", str(folder / f"{name}.txt"), weight=(weights or {}).get(name))
            for name in sources
        )
        settings = BuildSettings(given, str(folder), tokenizer="whitespace", holdout=0, **settings)
        folders = folder / "model", folder / "scratch", cache or folder / "cache"
        job = Job(settings, "version", *map(str, folders))
        counted, parameters = evaluate(lambda pipeline: up_to_costs(pipeline, job))
        return SimpleNamespace(job=job, counted=counted, parameters=parameters)

    return run
