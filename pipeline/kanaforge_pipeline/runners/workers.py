"""The worker processes of a local build. Each takes the next task as soon as it is free."""

import asyncio
import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Self

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from kanaforge_pipeline.storage import outages
from kanaforge_schemas.errors import KanaforgeError

_ATTEMPTS = 3

_log = logging.getLogger(__name__)


class Workers:
    """Each has a pipe of its own, so one that is killed disturbs no task but its own."""

    def __init__(self, count: int, options: PipelineOptions) -> None:
        self._options = options
        self._temporary = tempfile.TemporaryDirectory(prefix="kanaforge-")
        self._alive: set[_Worker] = set()
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        # Forked before this process has threads, the workers share what is imported already.
        gc.freeze()
        for _ in range(count):
            self._start("fork" if sys.platform == "linux" else "spawn")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._alive:
            worker.stop()
        self._temporary.cleanup()

    async def run[T](self, function: Callable[[Any], T], argument: Any) -> T:
        for attempt in range(1, _ATTEMPTS + 1):
            worker = await self._idle.get()
            try:
                failure, result = await worker.ask((function, argument))
            except EOFError, OSError:
                self._replace(worker, attempt)
                continue
            self._idle.put_nowait(worker)
            if failure:
                raise RuntimeError(failure)
            return result  # type: ignore[no-any-return]
        raise KanaforgeError(
            f"a worker process was killed {_ATTEMPTS} times on one task, most likely for lack of "
            "memory: lower --direct_num_workers, or use a larger machine"
        )

    def _replace(self, worker: _Worker, attempt: int) -> None:
        """Memory is the likely cause, so a task's second loss leaves one worker fewer."""
        worker.stop()
        self._alive.remove(worker)
        if attempt == 1 or not self._alive:
            self._start("spawn")
        if attempt < _ATTEMPTS:
            _log.warning("a worker process was killed; going on with %d", len(self._alive))

    def _start(self, method: str) -> None:
        self._alive.add(worker := _Worker(method, self._options, self._temporary.name))
        self._idle.put_nowait(worker)


class _Worker:
    def __init__(self, method: str, options: PipelineOptions, temporary: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, options, temporary))
        self._process.start()
        far_end.close()

    async def ask(self, request: object) -> Any:
        loop, answered = asyncio.get_running_loop(), asyncio.Event()
        # `send` and `recv` use a shared buffer, which prints an error if Ctrl-C catches it in use.
        self._pipe.send_bytes(pickle.dumps(request))
        loop.add_reader(self._pipe, answered.set)
        try:
            await answered.wait()
        finally:
            loop.remove_reader(self._pipe)
        return pickle.loads(self._pipe.recv_bytes())

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, options: PipelineOptions, temporary: str) -> None:
    tempfile.tempdir = temporary  # a worker is ended by a signal, and cannot tidy up
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the driver answers Ctrl-C for all
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    FileSystems.set_options(options)
    outages.set_patience(outages.ON_ONE_MACHINE)
    threading.Thread(target=_exit_with_driver, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the driver has gone
        while True:
            function, argument = pipe.recv()
            try:
                failure, result = "", function(argument)
            except Exception:
                failure, result = traceback.format_exc(), None
            pipe.send((failure, result))


def _exit_with_driver() -> None:
    driver = multiprocessing.parent_process()
    assert driver is not None
    driver.join()
    os._exit(1)
