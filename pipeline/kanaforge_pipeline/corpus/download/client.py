"""A polite HTTP client: one connection, a name, retries that wait, and transfers that resume."""

import logging
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from tqdm import tqdm

from kanaforge_pipeline.corpus.download.sites import redirected
from kanaforge_schemas.errors import KanaforgeError

ATTEMPTS = 6
FIRST_PAUSE_SECONDS = 1.0

_MAX_PAUSE_SECONDS = 3600
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16
_MAX_PAGE_BYTES = 1 << 26
_TEMPORARY_FAULTS = (408, 429, 500, 502, 503, 504)
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)

_log = logging.getLogger(__name__)


class DownloadError(KanaforgeError):
    """A server does not give what it should."""


class NotFound(DownloadError):
    """The server has no such file."""


class _Interrupted(Exception):
    """The network failed, as opposed to the disk."""


class Client:
    def __init__(self, user_agent: str, stand_ins: Mapping[str, str]) -> None:
        """`stand_ins` has the addresses to use instead of others, or of their beginnings."""
        self._user_agent = user_agent
        self._stand_ins = stand_ins
        self._unreachable: dict[str, str] = {}

    def read(self, url: str) -> bytes:
        """A listing, or another small file."""
        url = redirected(url, self._stand_ins)

        def attempt() -> bytes:
            with self._open(url, {}) as response:
                content = _receive(response, _MAX_PAGE_BYTES)
                if len(content) == _MAX_PAGE_BYTES:
                    raise DownloadError(f"{url}: larger than {_MAX_PAGE_BYTES:,} bytes")
                _check_complete(response)
                return content

        return self._retry(url, attempt, progress=lambda: 0)

    def save(self, url: str, path: Path, limit: int | None = None) -> None:
        """Complete the file at `path`, or its first `limit` bytes."""
        url = redirected(url, self._stand_ins)
        path.touch()
        self._retry(
            url, lambda: self._resume(url, path, limit), progress=lambda: path.stat().st_size
        )

    def _retry[Result](
        self, url: str, attempt: Callable[[], Result], progress: Callable[[], int]
    ) -> Result:
        """Gives up after `ATTEMPTS` in a row that got no further."""
        host = urlsplit(url).netloc
        if host in self._unreachable:  # Or each of its sources would wait out all the attempts.
            raise DownloadError(f"{url}: {self._unreachable[host]}")
        failures, furthest = 0, progress()
        while True:
            try:
                return attempt()
            except HTTPError as error:
                cause, asked = (
                    f"HTTP {error.code}",
                    _asked_pause(error.headers["Retry-After"] or ""),
                )
                if error.code not in _TEMPORARY_FAULTS:
                    kind = NotFound if error.code in _GONE else DownloadError
                    raise kind(f"{url}: {cause}") from error
            except _Interrupted as error:
                cause, asked = str(error), 0.0
            failures = 1 if progress() > furthest else failures + 1
            furthest = max(furthest, progress())
            if asked > _MAX_PAUSE_SECONDS:
                raise DownloadError(f"{url}: {cause}; the server asks to wait {asked:,.0f} seconds")
            if failures == ATTEMPTS:
                if not cause.startswith("HTTP") and not furthest:
                    self._unreachable[host] = cause
                raise DownloadError(
                    f"{url}: {cause}, after {ATTEMPTS} attempts; run again to resume"
                )
            pause = max(asked, FIRST_PAUSE_SECONDS * 2 ** (failures - 1))
            _log.warning("%s: %s; trying again in %.0f s", url, cause, pause)
            time.sleep(pause)

    def _resume(self, url: str, path: Path, limit: int | None) -> None:
        have = path.stat().st_size
        if limit and have >= limit:
            return
        # The server sends the whole file instead if it is no longer the one that we began.
        version = path.with_name(f"{path.name}.version")
        headers = {"Range": f"bytes={have}-"} if have else {}
        if have and version.exists() and (validator := version.read_text()):
            headers["If-Range"] = validator
        try:
            response = self._open(url, headers)
        except HTTPError as error:
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # Nothing is missing. The caller verifies the file.
            raise
        is_resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        with response, path.open("ab" if is_resumed else "wb") as file:
            version.write_text(
                response.getheader("ETag") or response.getheader("Last-Modified", "")
            )
            total = response.length and file.tell() + response.length
            with tqdm(
                desc=url.rpartition("/")[2],
                initial=file.tell(),
                total=min(filter(None, [total, limit]), default=None),
                unit="B",
                unit_scale=True,
                disable=None,
            ) as bar:
                while chunk := _receive(response, _CHUNK_BYTES):
                    bar.update(file.write(chunk))
                    if limit and file.tell() >= limit:
                        return
            _check_complete(response)

    def _open(self, url: str, headers: dict[str, str]) -> HTTPResponse:
        request = Request(url, headers={"User-Agent": self._user_agent, **headers})
        try:
            response: HTTPResponse = urlopen(request, timeout=_TIMEOUT_SECONDS)
        except HTTPError:
            raise
        except (OSError, HTTPException) as error:
            raise _Interrupted(getattr(error, "reason", error)) from error
        return response


def _receive(response: HTTPResponse, size: int) -> bytes:
    try:
        return response.read(size)
    except (OSError, HTTPException) as error:
        raise _Interrupted(error) from error


def _check_complete(response: HTTPResponse) -> None:
    if response.length:
        raise _Interrupted(f"the connection closed {response.length:,} bytes early")


def _asked_pause(retry_after: str) -> float:
    """The header holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0.0
