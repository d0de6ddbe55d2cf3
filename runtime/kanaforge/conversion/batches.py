"""Spreads a batch over the cores. Threads are enough, as the decoder frees the GIL."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

CONTAINER_LIMITS = Path("/sys/fs/cgroup")


def usable_cores(limits: Path = CONTAINER_LIMITS) -> int:
    """The cores that this process may run on. A container's quota counts."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # no such file, or "max"
        quota, period = map(int, (limits / "cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def map_chunks[Item, Result](
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], size: int, threads: int
) -> Iterator[Result]:
    """`work`'s result for each chunk, in order. No thread outlives this, so a fork is safe."""
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    if threads == 1 or len(chunks) <= 1:
        yield from map(work, chunks)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, chunks)
    finally:
        pool.shutdown(cancel_futures=True)
