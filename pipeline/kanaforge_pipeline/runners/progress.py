"""What a build shows on standard error: a bar in a terminal, dated lines for a scheduler."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOGGER = "kanaforge_pipeline"
_SECONDS_BETWEEN_LINES = 10
# These log the traceback of a task's error, which the command reports in one line.
_REPEAT_ERRORS = ("apache_beam.runners.worker", "apache_beam.runners.common")

_log = logging.getLogger(__name__)


def start_logging() -> None:
    """Our own lines, and the libraries' warnings."""
    layout = "%(message)s" if sys.stderr.isatty() else "%(asctime)s %(levelname)s %(message)s"
    handler = logging.StreamHandler()
    handler.addFilter(_is_shown)
    logging.basicConfig(
        format=layout, datefmt="%Y-%m-%dT%H:%M:%S%z", handlers=[handler], force=True
    )
    logging.getLogger(LOGGER).setLevel(logging.INFO)


def _is_shown(record: logging.LogRecord) -> bool:
    if record.name.startswith(LOGGER):
        return True
    if "bigquery" in record.pathname:  # Beam warns on import that it lacks what no build uses
        return False
    return record.levelno >= logging.WARNING and not record.name.startswith(_REPEAT_ERRORS)


@contextmanager
def task_progress(stage: str, total: int) -> Iterator[Callable[[], object]]:
    """Gives a function to call after each task."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(desc=stage, total=total, unit="task", leave=False, disable=total < 2) as bar:
            yield bar.update
        return

    done, last_line = 0, time.monotonic()

    def count_one() -> None:
        nonlocal done, last_line
        done += 1
        if done < total and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            _log.info("%s: %d of %d tasks done", stage, done, total)

    yield count_one
