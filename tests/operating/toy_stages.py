"""A graph of toy tasks, which prints where each has run."""

import json
import os
import signal
import sys
import time
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from kanaforge_pipeline.release.publishing.workspace import new_job
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.runners import Runner
from kanaforge_pipeline.runners.stage import Stage, Start
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.state import BuildState

SHORT_TASKS = 20


def long_task():
    """Ends only once every short task has, so none may be queued behind it."""
    while len(list(Path().glob("short-*"))) < SHORT_TASKS:
        time.sleep(0.01)
    return "long", os.getpid()


def short_task(number):
    Path(f"short-{number}").touch()
    return number, os.getpid()


def die_while_answering():
    """The first time, send the start of a result and no more."""

    def send_half(connection, content):
        os.write(connection.fileno(), content[:1])
        os.kill(os.getpid(), signal.SIGKILL)

    if not Path("died").exists():
        Path("died").touch()
        Connection._send = send_half
    return "answer", os.getpid()


def plan(scenario, state):
    first = {"even": [], "uneven": [long_task], "dying": [die_while_answering]}[scenario]
    return [*first, *(partial(short_task, number) for number in range(SHORT_TASKS))]


def collect(state, results):
    return replace(state, manifest=state.manifest | {"results": results})


def report(state, _):
    print(json.dumps(state.manifest | {"driver": os.getpid()}))
    return state


def graph(scenario, job, pipeline):
    return (
        pipeline
        | Start(BuildState(job))
        | Stage("work", partial(plan, scenario), collect)
        | Stage("report", lambda _: [], report)
    )


def main():
    scenario, *flags = sys.argv[1:]
    settings = BuildSettings((), "model")
    job = new_job(settings, "version")
    Runner(beam_options(flags), settings).run(partial(graph, scenario, job))
