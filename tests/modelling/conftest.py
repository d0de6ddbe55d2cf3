import pytest

from kanaforge_pipeline.corpus.selection import stage as selecting
from kanaforge_pipeline.corpus.sources import stage as reading
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting import higher_orders, lower_orders, shuffle
from kanaforge_pipeline.ngrams.estimating import costs, source_weights
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.tokens import stage as tokenizing
from kanaforge_pipeline.tokens.vocabulary import stage as vocabulary

STEPS = [
    *(reading, selecting, tokenizing, vocabulary),
    *(shuffle, higher_orders, lower_orders, source_weights, costs),
]


@pytest.fixture
def estimate(tmp_path_factory):
    """Runs the steps up to the costs in this process, on whitespace sentences by source name."""

    def run(sources, cache=None, **settings):
        folder = tmp_path_factory.mktemp("steps")
        for name, sentences in sources.items():
            (folder / f"{name}.txt").write_text("".join(" ".join(s) + "\n" for s in sentences))
        given = tuple(Source(name, "text", str(folder / f"{name}.txt")) for name in sources)
        settings = BuildSettings(given, str(folder), tokenizer="whitespace", holdout=0, **settings)
        folders = folder / "model", folder / "scratch", cache or folder / "cache"
        state = BuildState(Job(settings, "version", *map(str, folders)))
        for step in STEPS:
            state = step.collect(state, [task() for task in step.plan(state)])
        return state

    return run
