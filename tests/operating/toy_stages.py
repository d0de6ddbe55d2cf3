"""A graph of toy tasks, which prints where each has run."""

import json
import os
import signal
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path

import apache_beam as beam

from kanaforge_pipeline.release.publishing.workspace import new_job
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.runners import Runner
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.transforms.stage import Stage, Start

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


def list_tasks(job, _start: list[None]) -> list[object]:
    return [*job.version.split(), *range(SHORT_TASKS)]


def run_task(job, name) -> object:
    return {"long": long_task, "dying": die_while_answering}.get(name, lambda: short_task(name))()


def list_long_task(job, _start: list[None]) -> object:
    return "long"


def report(job, results: list[object]) -> None:
    print(json.dumps({"results": dict(results), "driver": int(os.environ["DRIVER"])}), flush=True)


class Toy(Stage):
    name = "toy"

    def expand(self, begin):
        results = (begin | Start(),) | self.join(list_tasks) | self.each(run_task)
        return (results,) | self.join(report)


class Branches(Stage):
    """The long task is in a branch of its own, and waits for a later step of the other."""

    name = "branches"

    def expand(self, begin):
        start = (begin | Start(),)
        long = start | self.join(list_long_task) | "long" >> self.each(run_task)
        short = start | self.join(list_tasks)
        short = (short,) | self.join(pass_on) | self.each(run_task)
        return ((long, short) | beam.Flatten(),) | self.join(report)


def pass_on(job, numbers: list[object]) -> list[object]:
    return numbers


def main():
    scenario, *flags = sys.argv[1:]
    os.environ["DRIVER"] = str(os.getpid())
    settings = BuildSettings((), "model")
    job = new_job(settings, {"uneven": "long", "dying": "dying"}.get(scenario, ""))
    stage = Branches if scenario == "branches" else Toy
    Runner(beam_options(flags), settings).run(lambda pipeline: pipeline | stage(job))
