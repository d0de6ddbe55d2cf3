"""The worker processes of a local build. Each takes the next task as soon as it is free."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.process import BaseProcess
from typing import Any

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from kanaforge_pipeline.runners.stage import Task, run_task
from kanaforge_schemas.errors import KanaforgeError

_ATTEMPTS = 3

_log = logging.getLogger(__name__)


class Workers:
    def __init__(self, count: int, options: PipelineOptions) -> None:
        self._count = count
        self._options = options
        # Forked before the runner starts threads, the workers share what is imported already.
        gc.freeze()
        self._pool = self._start("fork" if sys.platform == "linux" else "spawn")

    def run(self, tasks: Sequence[Task], report: Callable[[int], None]) -> list[Any]:
        """The tasks' results, in order. Those that a dying worker interrupts are run again."""
        results: dict[int, Any] = {}
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                self._run_missing(tasks, results, report)
                return [results[number] for number in range(len(tasks))]
            except BrokenProcessPool:
                if attempt < _ATTEMPTS:
                    self._restart(max(1, self._count // attempt))
        raise KanaforgeError(
            f"a worker process was killed {_ATTEMPTS} times in one stage, most likely for lack of "
            "memory: lower --direct_num_workers, or use a larger machine"
        )

    def stop(self) -> None:
        for process in self._processes():
            process.kill()
        if results := self._pool._result_queue:
            results._writer.close()  # type: ignore[attr-defined]  # see `_run_missing`
        self._pool.shutdown(cancel_futures=True)

    def _processes(self) -> list[BaseProcess]:
        return list((self._pool._processes or {}).values())

    def _run_missing(
        self, tasks: Sequence[Task], results: dict[int, Any], report: Callable[[int], None]
    ) -> None:
        numbers = {
            self._pool.submit(run_task, task): number
            for number, task in enumerate(tasks)
            if number not in results
        }
        while numbers:
            for future in wait(numbers, timeout=1, return_when=FIRST_COMPLETED).done:
                results[numbers.pop(future)] = future.result()
            # The pool would wait for ever for the rest of a result whose sender was killed.
            if numbers and any(process.exitcode is not None for process in self._processes()):
                raise BrokenProcessPool
            report(len(results))

    def _restart(self, count: int) -> None:
        _log.warning("a worker process was killed; starting %d anew", count)
        self.stop()
        self._count = count
        self._pool = self._start("spawn")  # by now this process has threads

    def _start(self, method: str) -> ProcessPoolExecutor:
        context = multiprocessing.get_context(method)
        pool = ProcessPoolExecutor(self._count, context, _prepare_worker, (self._options,))
        pool.submit(int)  # processes start with the first task
        return pool


def _prepare_worker(options: PipelineOptions) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the driver answers Ctrl-C for all
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    FileSystems.set_options(options)
    threading.Thread(target=_exit_with_driver, daemon=True).start()


def _exit_with_driver() -> None:
    driver = multiprocessing.parent_process()
    assert driver is not None
    driver.join()
    os._exit(1)
