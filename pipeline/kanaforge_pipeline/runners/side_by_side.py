"""Lets two steps share a stage, so that one long task does not leave the other workers idle."""

from functools import partial
from typing import Any, Protocol

from kanaforge_pipeline.runners.stage import Collect, Plan, Task
from kanaforge_pipeline.state import BuildState


class Step(Protocol):
    """A module with these two functions."""

    def plan(self, state: BuildState) -> list[Task]: ...

    def collect(self, state: BuildState, results: list[Any]) -> BuildState: ...


def side_by_side(*steps: Step) -> tuple[Plan, Collect]:
    """The first step's tasks start first. No step may need what another one collects."""
    return (
        partial(_plan, [step.plan for step in steps]),
        partial(_collect, [step.collect for step in steps]),
    )


def _plan(plans: list[Plan], state: BuildState) -> list[Task]:
    return [partial(_run, step, task) for step, plan in enumerate(plans) for task in plan(state)]


def _run(step: int, task: Task) -> tuple[int, Any]:
    return step, task()


def _collect(collects: list[Collect], state: BuildState, results: list[Any]) -> BuildState:
    for step, collect in enumerate(collects):
        state = collect(state, [result for owner, result in results if owner == step])
    return state
