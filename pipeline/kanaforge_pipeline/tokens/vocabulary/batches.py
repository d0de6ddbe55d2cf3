"""Groups shards into tasks that are worth a worker's start."""

from itertools import groupby

from kanaforge_pipeline.state import BuildState, Shard

BATCH_CHARACTERS = 6_000_000


def batch_shards(state: BuildState) -> list[list[Shard]]:
    """Each batch has one source. The largest come first, so that workers finish together."""
    batches: list[list[Shard]] = []
    for _, shards in groupby(sorted(state.shards, key=_source), key=_source):
        characters = BATCH_CHARACTERS + 1
        for shard in shards:
            if characters + shard.characters > BATCH_CHARACTERS:
                batches.append([])
                characters = 0
            batches[-1].append(shard)
            characters += shard.characters
    return sorted(batches, key=lambda batch: -sum(shard.characters for shard in batch))


def _source(shard: Shard) -> str:
    return shard.source
