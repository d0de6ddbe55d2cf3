"""Finds and fetches the newest finished dump of Japanese Wikipedia."""

import bz2
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kanaforge_pipeline.corpus.download.client import Client, DownloadError, NotFound
from kanaforge_pipeline.corpus.download.folder import CorpusFolder
from kanaforge_pipeline.corpus.sources.bzip2 import read_blocks

SAMPLE_BYTES = 8 << 20
_SAMPLE_MARGIN = 3 << 20  # So that the block which crosses SAMPLE_BYTES is whole.
_EXPORT_FILE = re.compile(
    r"^([0-9a-f]{64}) [ *](?:\./)?(jawiki-[\d-]+-p(\d+)[\w.-]*\.xml\.bz2)\s*$", re.MULTILINE
)


@dataclass(frozen=True)
class Dump:
    date: str
    """YYYYMMDD."""
    url: str
    algorithm: str
    checksums: dict[str, str]
    """By file name, in page order."""


def download_wikipedia(client: Client, site: str, folder: CorpusFolder, sample: bool) -> bool:
    """False if the folder already has the newest dump."""
    dump = newest_dump(client, site)
    edition = " ".join(dump.checksums.values())
    if folder.holds(edition):
        return False
    if sample:
        names = [_fetch_sample(client, dump, folder)]
    else:
        names = list(dump.checksums)
        for name in names:
            _fetch_verified(client, dump, name, folder.draft(name))
    folder.publish(edition, names)
    return True


def newest_dump(client: Client, site: str) -> Dump:
    """Within a month, pages-articles is preferred: a content export also has all talk pages."""
    dumps = []
    for series in (_pages_articles(client, site), _content_exports(client, site)):
        if dump := next(series, None):
            dumps.append(dump)
    if not dumps:
        raise DownloadError(f"{site} lists no finished dump of jawiki")
    return max(dumps, key=lambda dump: dump.date[:6])


def _pages_articles(client: Client, site: str) -> Iterator[Dump]:
    for date in _dated_folders(client, f"{site}/jawiki/", r"\d{8}"):
        url = f"{site}/jawiki/{date}"
        name = f"jawiki-{date}-pages-articles-multistream.xml.bz2"
        try:
            jobs = json.loads(client.read(f"{url}/dumpstatus.json"))["jobs"].values()
            done = [job.get("files", {}) for job in jobs if job["status"] == "done"]
            checksum = next((listed[name]["sha1"] for listed in done if name in listed), None)
        except NotFound:
            continue
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DownloadError(f"{url}/dumpstatus.json is not a dump's status") from error
        if checksum:
            yield Dump(date, url, "sha1", {name: checksum})


def _content_exports(client: Client, site: str) -> Iterator[Dump]:
    root = f"{site}/other/mediawiki_content_current/jawiki/"
    for date in _dated_folders(client, root, r"\d{4}-\d\d-\d\d"):
        url = f"{root}{date}/xml/bzip2"
        with suppress(NotFound):  # The checksums appear when the export is finished.
            listed = _EXPORT_FILE.findall(client.read(f"{url}/SHA256SUMS").decode("latin-1"))
            listed.sort(key=lambda file: int(file[2]))
            if checksums := {name: checksum for checksum, name, _ in listed}:
                yield Dump(date.replace("-", ""), url, "sha256", checksums)


def _dated_folders(client: Client, url: str, date: str) -> list[str]:
    """The newest first."""
    try:
        listing = client.read(url).decode("latin-1")
    except NotFound:
        return []
    return sorted(set(re.findall(f'href="({date})/"', listing)), reverse=True)


def _fetch_verified(client: Client, dump: Dump, name: str, draft: Path) -> None:
    client.save(f"{dump.url}/{name}", draft)
    with draft.open("rb") as file:
        checksum = hashlib.file_digest(file, dump.algorithm).hexdigest()
    if checksum != dump.checksums[name]:
        draft.unlink()
        raise DownloadError(f"{dump.url}/{name}: the checksum is wrong; run again to start it anew")


def _fetch_sample(client: Client, dump: Dump, folder: CorpusFolder) -> str:
    """The dump's first pages as a dump of their own. Each bzip2 block has its own checksum."""
    first = next(iter(dump.checksums))
    opening = folder.draft(first)
    client.save(f"{dump.url}/{first}", opening, SAMPLE_BYTES + _SAMPLE_MARGIN)
    xml = bytearray()
    try:
        with opening.open("rb") as file:
            for offset, content in read_blocks(file, 0):
                xml += content
                if offset >= SAMPLE_BYTES:
                    break
    except (OSError, EOFError) as error:
        opening.unlink()
        raise DownloadError(f"{dump.url}/{first}: {error}; run again to start it anew") from error
    name = f"jawiki-{dump.date}-sample.xml.bz2"
    pages = b"".join(xml.rpartition(b"</page>")[:2])
    folder.draft(name).write_bytes(bz2.compress(pages + b"\n</mediawiki>\n"))
    return name
