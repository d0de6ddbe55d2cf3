"""Carries the one-line cause of a failed task to the driver.

Runners wrap a worker's exception in their own, or keep only the text of its traceback. The
cause therefore travels between two marks, and is found again in whatever arrives.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import KanaforgeError

_MARKED = re.compile("<kanaforge-error>(.*?)</kanaforge-error>", re.DOTALL)


def one_line(error: BaseException) -> str | None:
    """The cause of a failure of the input or the machine. None for a fault in the program."""
    if marked := _MARKED.findall(str(error)):
        return str(marked[-1])
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory: use fewer workers, or a larger machine"
    if isinstance(error, KanaforgeError | OSError) or files.is_bucket_failure(error):
        return " ".join(str(error).splitlines())
    return None


@contextmanager
def interruptible() -> Iterator[None]:
    """Beam turns a Ctrl-C that arrives within a step into a `RuntimeError`. Turn it back."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__context__
        if cause:
            raise KeyboardInterrupt from None
        raise


@contextmanager
def carried_to_driver() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if (cause := one_line(error)) is None:
            raise
        raise RuntimeError(f"<kanaforge-error>{cause}</kanaforge-error>") from error
