"""Fetches the works of Aozora Bunko whose copyright has expired, into one archive."""

import csv
import hashlib
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from tqdm import tqdm

from kanaforge_pipeline.corpus.download.client import Client, DownloadError, NotFound
from kanaforge_pipeline.corpus.download.folder import CorpusFolder

SAMPLE_WORKS = 50

_ARCHIVE = "aozora.zip"
_CATALOGUE = "index_pages/list_person_all_extended_utf8.zip"
_ON_SITE = re.compile(r"https?://www\.aozora\.gr\.jp/(cards/\d+/files/[\w-]+)\.zip")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError)

_log = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class Work:
    path: str
    """Such as `cards/000001/files/2_ruby_3`: a zip file on the site, a folder in the mirror."""
    updated: str
    is_modern: bool

    @property
    def member(self) -> str:
        return f"{self.path}/{self.path.rpartition('/')[2]}.txt"


def download_aozora(
    client: Client, site: str, mirror: str, folder: CorpusFolder, sample: bool
) -> bool:
    """False if the folder already has what the catalogue lists."""
    works = _free_works(client, f"{site}/{_CATALOGUE}")
    if sample:
        modern = [work for work in works if work.is_modern]
        works = modern[:: max(1, len(modern) // SAMPLE_WORKS)][:SAMPLE_WORKS]
    edition = hashlib.sha256(repr(works).encode()).hexdigest()
    if folder.holds(edition):
        return False
    texts = (
        _from_site(client, site, works) if sample else _from_mirror(client, mirror, works, folder)
    )
    with zipfile.ZipFile(folder.draft(_ARCHIVE), "w") as archive:
        for work, text in filter(_is_shift_jis, texts):
            # Without a time stamp, the same works give the same file, and the cache holds.
            archive.writestr(zipfile.ZipInfo(work.member), text, zipfile.ZIP_DEFLATED, 1)
        if not archive.namelist():
            raise DownloadError(f"{site if sample else mirror} has none of the catalogue's works")
        if missing := len(works) - len(archive.namelist()):
            _log.warning("%d of %d works are missing, or not in Shift_JIS", missing, len(works))
    folder.publish(edition, [_ARCHIVE])
    return True


def _free_works(client: Client, url: str) -> list[Work]:
    """The catalogue has a row for each work and person."""
    works, in_copyright = {}, set()
    try:
        table = _only_member(client.read(url), ".csv").decode("utf-8-sig")
        for row in csv.DictReader(io.StringIO(table, newline=""), restval=""):
            if row["作品著作権フラグ"] != "なし":
                in_copyright.add(row["作品ID"])
            elif address := _ON_SITE.fullmatch(row["テキストファイルURL"]):
                is_modern = row["文字遣い種別"] == "新字新仮名"
                works[row["作品ID"]] = Work(
                    address[1], row["テキストファイル最終更新日"], is_modern
                )
    except (*_DAMAGE, csv.Error, KeyError, ValueError) as error:
        raise DownloadError(f"{url} is not the catalogue of Aozora Bunko: {error}") from error
    return sorted({work for number, work in works.items() if number not in in_copyright})


def _from_site(client: Client, site: str, works: list[Work]) -> Iterator[tuple[Work, bytes]]:
    for work in tqdm(works, unit="work", disable=None):
        url = f"{site}/{work.path}.zip"
        try:
            with suppress(NotFound):  # The catalogue can be ahead of the site, or behind it.
                yield work, _only_member(client.read(url), ".txt")
        except _DAMAGE as error:
            raise DownloadError(f"{url} is damaged: {error}") from error


def _from_mirror(
    client: Client, url: str, works: Iterable[Work], folder: CorpusFolder
) -> Iterator[tuple[Work, bytes]]:
    """The mirror publishes no checksum, but each member of its archive has one."""
    draft = folder.draft("mirror.zip")
    client.save(url, draft)
    try:
        with zipfile.ZipFile(draft) as archive:
            members = {name.partition("/")[2]: name for name in archive.namelist()}
            for work in tqdm(works, unit="work", disable=None):
                if work.member in members:
                    yield work, archive.read(members[work.member])
    except _DAMAGE as error:
        draft.unlink()
        raise DownloadError(f"{url} is damaged: {error}; run again to start it anew") from error


def _is_shift_jis(fetched: tuple[Work, bytes]) -> bool:
    """One misencoded work would otherwise stop every build from the archive."""
    text = fetched[1].decode("cp932", "replace")
    return "\ufffd" not in text and "\0" not in text


def _only_member(content: bytes, suffix: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.lower().endswith(suffix):
                return archive.read(name)
    raise zipfile.BadZipFile(f"it holds no {suffix} file")
