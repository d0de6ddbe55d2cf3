"""How much of this machine a build may use."""

import os
from contextlib import suppress
from pathlib import Path

from kanaforge.conversion.batches import CONTAINER_LIMITS, usable_cores

WORKER_BYTES = 3 << 30
"""The reference model's largest tasks need 2.3 GB. A few grow with the vocabulary."""


def default_workers(limits: Path = CONTAINER_LIMITS) -> int:
    """One for each core, as far as the memory goes. A container's limits count."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    allowed = [usable_cores(limits), memory // WORKER_BYTES]
    with suppress(OSError, ValueError):  # no such file, or "max"
        allowed.append(int((limits / "memory.max").read_text()) // WORKER_BYTES)
    return max(1, min(allowed))


def configure_libraries() -> None:
    """Call this before numpy and pyarrow are imported."""
    # Arrow's allocator would hand freed memory back at once, and a task would fault it in again.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "1000")
    # The workers fill the cores already.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
