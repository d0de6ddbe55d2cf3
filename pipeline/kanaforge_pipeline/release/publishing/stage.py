"""Connects the gate and publishing to the graph."""

from collections.abc import Callable
from typing import Any

from kanaforge_pipeline.release.gate.measuring import judge
from kanaforge_pipeline.release.publishing.publish import publish
from kanaforge_pipeline.state import BuildState


def plan(state: BuildState) -> list[Callable[[], Any]]:
    return []


def collect(state: BuildState, results: list[Any]) -> BuildState:
    job, manifest = state.job, state.manifest
    verdict = judge(job, state.written, manifest["weights"], manifest["accounting"])
    publish(job, verdict, state.cache_files, manifest.get("seconds", {}))
    return state
