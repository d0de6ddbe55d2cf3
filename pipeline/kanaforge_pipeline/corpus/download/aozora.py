"""Fetches the works of Aozora Bunko whose copyright has expired, into one archive."""

import csv
import hashlib
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from tqdm import tqdm

from kanaforge_pipeline.corpus.download.archives import DAMAGED_ARCHIVE, write_archive
from kanaforge_pipeline.corpus.download.client import Client, DownloadError, NotFound
from kanaforge_pipeline.corpus.download.folder import CorpusFolder
from kanaforge_pipeline.corpus.download.sites import AOZORA_MIRROR
from kanaforge_pipeline.storage import files

_ARCHIVE = "aozora.zip"
_CATALOGUE = "index_pages/list_person_all_extended_utf8.zip"
_ON_SITE = re.compile(r"https?://www\.aozora\.gr\.jp/(cards/\d+/files/[\w-]+)\.zip")

_log = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class ListedWork:
    path: str
    """Such as `cards/000001/files/2_ruby_3`: a zip file on the site, a folder in the mirror."""
    updated: str
    is_modern: bool

    @property
    def member(self) -> str:
        return f"{self.path}/{self.path.rpartition('/')[2]}.txt"


def download_aozora(client: Client, site: str, folder: CorpusFolder, count: int | None) -> bool:
    """All works, or `count` of those in modern spelling. False if the folder already has them."""
    works = _free_works(client, f"{site}/{_CATALOGUE}")
    if count:
        # Chosen by hash, so that a work added to the catalogue displaces at most one.
        modern = [work for work in works if work.is_modern]
        works = sorted(sorted(modern, key=lambda work: zlib.crc32(work.path.encode()))[:count])
    edition = hashlib.sha256(repr(works).encode()).hexdigest()
    if folder.holds(edition):
        return False
    texts = _texts(client, site, works, folder, use_mirror=not count)
    written = write_archive(folder.draft(_ARCHIVE), texts)
    if not written:
        raise DownloadError(f"{site} has none of the catalogue's works")
    missing = sorted({work.member for work in works} - set(written))
    (listing := folder.kept("missing.txt")).write_text("".join(f"{each}\n" for each in missing))
    if missing:
        _log.warning("%d works are missing, or not in Shift_JIS: see %s", len(missing), listing)
    folder.publish(edition, [_ARCHIVE])
    return True


def _free_works(client: Client, url: str) -> list[ListedWork]:
    """The catalogue has a row for each work and person."""
    works, in_copyright = {}, set()
    try:
        table = _only_member(client.read(url), ".csv").decode("utf-8-sig")
        for row in csv.DictReader(io.StringIO(table, newline=""), restval=""):
            if row["作品著作権フラグ"] != "なし":
                in_copyright.add(row["作品ID"])
            elif address := _ON_SITE.fullmatch(row["テキストファイルURL"]):
                is_modern = row["文字遣い種別"] == "新字新仮名"
                works[row["作品ID"]] = ListedWork(
                    address[1], row["テキストファイル最終更新日"], is_modern
                )
    except (*DAMAGED_ARCHIVE, csv.Error, KeyError, ValueError) as error:
        raise DownloadError(f"{url} is not the catalogue of Aozora Bunko: {error}") from error
    return sorted({work for number, work in works.items() if number not in in_copyright})


def _texts(
    client: Client, site: str, works: Sequence[ListedWork], folder: CorpusFolder, use_mirror: bool
) -> Iterator[tuple[str, bytes]]:
    """The mirror is fetched once. What was added or revised after it comes from the site."""
    with _open_mirror(client, folder) if use_mirror else nullcontext() as mirror:
        infos = mirror.infolist() if mirror else []
        mirrored = {info.filename.partition("/")[2]: info for info in infos}
        for work in tqdm(works, unit="work", disable=None):
            info, text = mirrored.get(work.member), None
            if not info or work.updated > "{}-{:02}-{:02}".format(*info.date_time):
                text = _from_site(client, site, work, folder)
            if not text and mirror and info:
                text = mirror.read(info)
            if text and _is_shift_jis(text):
                yield work.member, text


def _from_site(client: Client, site: str, work: ListedWork, folder: CorpusFolder) -> bytes | None:
    url = f"{site}/{work.path}.zip"
    kept = folder.kept(re.sub(r"\W", "-", f"{work.path}-{work.updated}"))
    try:
        content = kept.read_bytes() if kept.exists() else client.read(url)
        text = _only_member(content, ".txt")
    except NotFound:  # The catalogue can be ahead of the site, or behind it.
        return None
    except DAMAGED_ARCHIVE:
        kept.unlink(missing_ok=True)
        return None
    if not kept.exists():
        files.write_bytes(str(kept), content)
    return text


@contextmanager
def _open_mirror(client: Client, folder: CorpusFolder) -> Iterator[zipfile.ZipFile]:
    """The mirror publishes no checksum, but each member of its archive has one."""
    kept = folder.kept("mirror.zip")
    if not kept.exists():
        client.save(AOZORA_MIRROR, draft := folder.draft(kept.name))
        draft.replace(kept)
    try:
        with zipfile.ZipFile(kept) as archive:
            yield archive
    except DAMAGED_ARCHIVE as error:
        kept.unlink()
        raise DownloadError(f"the text mirror is damaged: {error}; run again") from error


def _is_shift_jis(content: bytes) -> bool:
    """One misencoded work would otherwise stop every build from the archive."""
    text = content.decode("cp932", "replace")
    return "\ufffd" not in text and "\0" not in text


def _only_member(content: bytes, suffix: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.lower().endswith(suffix):
                return archive.read(name)
    raise zipfile.BadZipFile(f"it holds no {suffix} file")
