"""The `sentences` command: the build's first two stages, in this process."""

import tempfile
from collections.abc import Sequence
from typing import TextIO

from kanaforge_pipeline.corpus.selection import stage as selecting
from kanaforge_pipeline.corpus.sources import stage as reading
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import BuildSettings, Source, TokenizerName
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage.parquet import read_table


def write_sentences(sources: Sequence[Source], tokenizer: TokenizerName, out: TextIO) -> None:
    """Write the sentences that a build without a holdout would count, one a line.

    They wait in a temporary folder, because repeats are known only when everything is read.
    """
    with tempfile.TemporaryDirectory(prefix="kanaforge-") as folder:
        settings = BuildSettings(tuple(sources), folder, tokenizer=tokenizer, holdout=0.0)
        state = BuildState(Job(settings, "", folder, folder, folder))
        state = reading.collect(state, [task() for task in reading.plan(state)])
        state = selecting.collect(state, [task() for task in selecting.plan(state)])
        for shard in state.shards:
            counted = read_table(shard.selection)["counted"]
            sentences = read_table(shard.sentences, ["text"])["text"].filter(counted).to_pylist()
            out.write("\n".join([*sentences, ""]))
