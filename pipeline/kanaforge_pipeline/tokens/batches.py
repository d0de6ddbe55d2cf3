"""Groups token shards, with their selections, into tasks that are worth a worker's start."""

from dataclasses import dataclass
from itertools import groupby

import pyarrow as pa

from kanaforge_pipeline.corpus.selection.selection import Selection
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens.shards import TokenShard

BATCH_CHARACTERS = 6_000_000


@dataclass(frozen=True)
class SelectedShard:
    """Three files with one row for each sentence."""

    sentences: str
    tokens: str
    selection: str

    def chosen(self, fate: str) -> pa.Array:
        """Which sentences are `counted`, or `held_out`."""
        return read_table(self.selection, [fate])[fate].combine_chunks()


@dataclass(frozen=True)
class Batch:
    number: int
    of: int
    source: str
    shards: tuple[SelectedShard, ...]


def form_batches(job: Job, shards: list[TokenShard], selections: list[Selection]) -> list[Batch]:
    """The largest come first, so that workers finish together."""
    paths = {shard: path for selection in selections for shard, path in selection.paths.items()}
    runs: list[list[TokenShard]] = []
    shards = sorted(shards, key=lambda shard: (shard.sentences.source, shard.sentences))
    for _, of_source in groupby(shards, lambda shard: shard.sentences.source):
        runs.append([])
        for shard in of_source:
            if runs[-1] and _characters([*runs[-1], shard]) > BATCH_CHARACTERS:
                runs.append([])
            runs[-1].append(shard)
    return [
        Batch(
            number,
            len(runs),
            run[0].sentences.source,
            tuple(SelectedShard(s.sentences.path, s.path, paths[s.sentences]) for s in run),
        )
        for number, run in enumerate(sorted(runs, key=_characters, reverse=True))
    ]


def _characters(shards: list[TokenShard]) -> int:
    return sum(shard.sentences.characters for shard in shards)
