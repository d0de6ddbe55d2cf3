"""The id of a run, which is also that of the version that it makes."""

import re
import secrets
from datetime import UTC, datetime, timedelta

from kanaforge_pipeline.storage import files, locks

ABANDONED_AFTER = timedelta(days=3)
"""In a bucket nothing shows whether a run is alive, so its age decides."""

_VERSION = re.compile(r"\d{8}-\d{6}-\d{3}-[0-9a-f]{6}")
_TIME = "%Y%m%d-%H%M%S-%f"
_TIME_LENGTH = 19  # to the millisecond


def new_version() -> str:
    """Ids sort by the time, in UTC, at which their runs began."""
    return f"{datetime.now(UTC).strftime(_TIME)[:_TIME_LENGTH]}-{secrets.token_hex(3)}"


def is_version(name: str) -> bool:
    return bool(_VERSION.fullmatch(name))


def start_time(version: str) -> datetime:
    return datetime.strptime(version[:_TIME_LENGTH], _TIME).replace(tzinfo=UTC)


def is_alive(version: str, claim: str) -> bool:
    """Whether a run goes on, given the path that it holds a lock on."""
    if not files.is_local(claim):
        return datetime.now(UTC) - start_time(version) < ABANDONED_AFTER
    with locks.locked(claim, wait=False) as free:
        return not free
