"""Tells a passing error of Google Cloud Storage from an outage.

Google's client retries a request for two minutes, and Beam has no option for that. It is too long
for a person at a terminal, and too short for a cluster while a bucket rebalances. So requests are
retried here, below the client, which does not retry a `RetryError`.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Patience:
    retry_seconds: float
    longest_pause: float
    silence_seconds: float
    """A connection that is silent for so long counts as a failed attempt."""
    outage_seconds: float
    """For so long after a request has given up, others get one short attempt. A failed build
    still tries to clean up and to leave a summary, and that must not wait all over again."""


ON_A_CLUSTER = Patience(600, 16, 60, outage_seconds=0)
ON_ONE_MACHINE = Patience(8, 2, 5, outage_seconds=20)

_OUTAGE_SILENCE_SECONDS = 1.0
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)

_patience = ON_A_CLUSTER  # a cluster's workers run no code of ours before their first task
_outage_ends = 0.0


def set_patience(patience: Patience) -> None:
    global _patience
    _patience = patience


def retried(send: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    from google.api_core.exceptions import RetryError, from_http_response
    from google.cloud.storage.retry import DEFAULT_RETRY  # type: ignore[import-untyped]

    global _outage_ends
    in_outage = time.monotonic() < _outage_ends
    options["timeout"] = _OUTAGE_SILENCE_SECONDS if in_outage else _patience.silence_seconds

    def attempt() -> Any:
        response = send(*arguments, **options)
        if response.status_code in _PASSING_STATUSES:
            raise from_http_response(response)  # type: ignore[no-untyped-call]
        return response

    retry = DEFAULT_RETRY.with_delay(initial=0.25, maximum=_patience.longest_pause)
    try:
        return retry.with_timeout(0 if in_outage else _patience.retry_seconds)(attempt)()
    except RetryError as error:
        if not in_outage:
            _outage_ends = time.monotonic() + _patience.outage_seconds
        raise RetryError("the bucket is unavailable", error.cause) from error  # type: ignore[no-untyped-call]
