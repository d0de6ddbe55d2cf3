"""Fits a build to a Dask cluster: the one that the options name, or one on this machine."""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.runners.dask.dask_runner import DaskOptions
from distributed import Client, KilledWorker, LocalCluster

from kanaforge_pipeline.beam_internals import keep_partition_count
from kanaforge_pipeline.runners.machine import default_workers
from kanaforge_pipeline.runners.progress import LOGGER
from kanaforge_schemas.errors import KanaforgeError

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 20
_PARTITIONS_PER_WORKER = 3
_LOOPBACK = "127.0.0.1"


@contextmanager
def connected(options: PipelineOptions) -> Iterator[None]:
    """Completes the options, and shows the workers' log lines here."""
    dask = options.view_as(DaskOptions)
    with ExitStack() as stack:
        if is_own_cluster := not (dask.address or dask.scheduler_file):
            dask.address = stack.enter_context(_local_cluster(options)).scheduler_address
        client = stack.enter_context(_connect(dask))
        if is_own_cluster:
            client.run(_leave_terminal_to_driver)
        try:
            client.run(_prepare_worker, options)
        except ImportError as error:
            raise KanaforgeError(f"Dask's workers need kanaforge[dask] too: {error}") from error
        keep_partition_count()
        client.forward_logging(LOGGER, logging.INFO)
        # Without this, the whole graph is one partition, and so runs on one worker.
        dask.npartitions = dask.npartitions or _PARTITIONS_PER_WORKER * len(client.nthreads())
        dask.partition_size = None
        try:
            yield
        except KilledWorker as error:
            raise KanaforgeError(
                "Dask's workers died repeatedly on one task, most likely for lack of memory"
            ) from error


def _prepare_worker(options: PipelineOptions) -> None:
    """Beam's Dask runner gives its workers no options, not even those for storage."""
    FileSystems.set_options(options)


def _leave_terminal_to_driver() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.getLogger(LOGGER).propagate = False


def _local_cluster(options: PipelineOptions) -> LocalCluster:
    return LocalCluster(
        n_workers=options.view_as(DirectOptions).direct_num_workers or default_workers(),
        threads_per_worker=1,
        memory_limit=0,
        silence_logs=logging.CRITICAL,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        worker_dashboard_address=f"{_LOOPBACK}:0",
    )


def _connect(dask: DaskOptions) -> Client:
    where = dask.address or dask.scheduler_file
    timeout = dask.timeout if isinstance(dask.timeout, int) else _CONNECT_SECONDS
    try:
        client = Client(dask.address, scheduler_file=dask.scheduler_file, timeout=timeout)
    except (OSError, ValueError) as error:
        raise KanaforgeError(f"cannot reach the Dask scheduler at {where}: {error}") from error
    try:
        client.wait_for_workers(1, timeout=max(timeout, _FIRST_WORKER_SECONDS))
    except TimeoutError as error:
        client.close()
        raise KanaforgeError(f"the Dask scheduler at {where} has no workers") from error
    return client
