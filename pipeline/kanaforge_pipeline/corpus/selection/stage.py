"""The selecting stage. In: sentence shards. Out: for each, which rows are counted or held out.

It comes after the cache, because a sentence's fate depends on the rest of its source.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kanaforge_pipeline.corpus.selection.selection import Selected, select_source
from kanaforge_pipeline.corpus.sources.accounting import with_dropped
from kanaforge_pipeline.state import BuildState, Shard
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

DEFAULT_HOLDOUT = 0.01
TINY_DOCUMENTS = 100
TINY_CHARACTERS = 100_000


def plan(state: BuildState) -> list[Callable[[], Selected]]:
    shards = _with_selections(state)
    by_source = [[shard for shard in shards if shard.source == name] for name in state.sources]
    return [
        partial(select_source, own, _holdout(state, own[0].source))
        for own in sorted(filter(None, by_source), key=len, reverse=True)
    ]


def collect(state: BuildState, results: list[Selected]) -> BuildState:
    if not any(result.sentences["counted"] for result in results):
        raise InputError(
            "every document is held out, and nothing is left to count: lower --holdout"
        )
    selected = {result.source: result for result in results}
    accounting = {
        name: _completed(account, selected.get(name, Selected(name)), _holdout(state, name))
        for name, account in state.manifest["accounting"].items()
    }
    manifest = state.manifest | {"accounting": accounting}
    return replace(state, shards=_with_selections(state), manifest=manifest)


def _with_selections(state: BuildState) -> tuple[Shard, ...]:
    return tuple(
        replace(shard, selection=files.join(state.job.scratch, "selection", f"{number}.parquet"))
        for number, shard in enumerate(state.shards)
    )


def _holdout(state: BuildState, name: str) -> float:
    """The share of a source's documents to hold out."""
    settings = state.job.settings
    annotated = set(settings.annotated_sources)
    if name in annotated:
        return 0.0
    if settings.holdout is not None:
        return settings.holdout
    accounts = state.manifest["accounting"]
    documents = sum(accounts[other]["documents"]["kept"] for other in accounts.keys() - annotated)
    characters = sum(shard.characters for shard in state.shards if shard.source not in annotated)
    return 0.0 if documents < TINY_DOCUMENTS or characters < TINY_CHARACTERS else DEFAULT_HOLDOUT


def _completed(account: dict[str, Any], selected: Selected, holdout: float) -> dict[str, Any]:
    completed = {**account, "holdout": holdout}
    for unit, fates in (("documents", selected.documents), ("sentences", selected.sentences)):
        dropped = {reason: fates[reason] for reason in ("boilerplate", "other_version")}
        completed[unit] = with_dropped(account[unit], dropped) | {"held_out": fates["held_out"]}
    return completed
