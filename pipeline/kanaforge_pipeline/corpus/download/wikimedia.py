"""Finds and fetches the newest finished dump of a wiki, or the first part of it."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import zstandard

from kanaforge_pipeline.corpus.download.client import Client, DownloadError, NotFound
from kanaforge_pipeline.corpus.download.folder import CorpusFolder
from kanaforge_pipeline.corpus.sources.bzip2 import read_blocks

_MEGABYTE = 1_000_000
_MARGIN_BYTES = 3 << 20  # So that the bzip2 block which crosses the limit is whole.
_EXPORT_FILE = re.compile(
    r"^([0-9a-f]{64}) [ *](?:\./)?(\w+-[\d-]+-p(\d+)[\w.-]*\.xml\.bz2)\s*$", re.MULTILINE
)


@dataclass(frozen=True)
class Dump:
    date: str
    """YYYYMMDD."""
    url: str
    algorithm: str
    checksums: dict[str, str]
    """By file name, in page order."""


def download_wiki(client: Client, url: str, folder: CorpusFolder, first_mb: int | None) -> bool:
    """`url` is the folder of a wiki's dumps. False if we already have the newest."""
    site, _, wiki = url.rpartition("/")
    dump = _newest_dump(client, site, wiki)
    edition = " ".join([*dump.checksums.values(), *([f"{first_mb} MB"] if first_mb else [])])
    if folder.holds(edition):
        return False
    if first_mb:
        names = [f"{wiki}-{dump.date}-first-{first_mb}mb.xml.zst"]
        _fetch_first_part(client, dump, first_mb * _MEGABYTE, folder, names[0])
    else:
        names = list(dump.checksums)
        for name in names:
            _fetch_verified(client, dump, name, folder.draft(name))
    folder.publish(edition, names)
    return True


def _newest_dump(client: Client, site: str, wiki: str) -> Dump:
    """Within a month, pages-articles is preferred: a content export also has all talk pages."""
    dumps = []
    for series in (_pages_articles(client, site, wiki), _content_exports(client, site, wiki)):
        if dump := next(series, None):
            dumps.append(dump)
    if not dumps:
        raise DownloadError(f"{site} lists no finished dump of {wiki}")
    return max(dumps, key=lambda dump: dump.date[:6])


def _pages_articles(client: Client, site: str, wiki: str) -> Iterator[Dump]:
    for date in _dated_folders(client, f"{site}/{wiki}/", r"\d{8}"):
        url = f"{site}/{wiki}/{date}"
        name = f"{wiki}-{date}-pages-articles-multistream.xml.bz2"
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


def _content_exports(client: Client, site: str, wiki: str) -> Iterator[Dump]:
    root = f"{site}/other/mediawiki_content_current/{wiki}/"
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


def _fetch_first_part(
    client: Client, dump: Dump, size: int, folder: CorpusFolder, name: str
) -> None:
    """The dump's first pages as a dump of their own. Each bzip2 block has its own checksum."""
    first = next(iter(dump.checksums))
    opening = folder.draft(first)
    client.save(f"{dump.url}/{first}", opening, size + _MARGIN_BYTES)
    compressor = zstandard.ZstdCompressor(write_checksum=True)
    with zstandard.open(folder.draft(name), "wb", compressor) as out:
        unfinished = b""
        for content in _first_blocks(opening, size, f"{dump.url}/{first}"):
            pages, closing, unfinished = (unfinished + content).rpartition(b"</page>")
            out.write(pages + closing)
        out.write(b"\n</mediawiki>\n")


def _first_blocks(path: Path, size: int, url: str) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            for offset, content in read_blocks(file, 0):
                yield content
                if offset >= size:
                    return
    except (OSError, EOFError) as error:
        path.unlink()
        raise DownloadError(f"{url}: {error}; run again to start it anew") from error
