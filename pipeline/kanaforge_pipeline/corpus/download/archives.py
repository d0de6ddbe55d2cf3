"""Fetches one file, or some members of a zip archive such as a repository's."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from kanaforge_pipeline.corpus.download.client import Client, DownloadError
from kanaforge_pipeline.corpus.download.folder import CorpusFolder
from kanaforge_pipeline.corpus.download.recipe import RecipeSource

DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError)
MAX_MEMBER_BYTES = 1 << 30


def download_file(client: Client, source: RecipeSource, folder: CorpusFolder) -> bool:
    """False if the folder already has it. Without a checksum, only fetching it can tell."""
    name = re.sub(r"^\W+|[^\w.-]", "", unquote(urlsplit(source.url).path).rpartition("/")[2])
    name = f"{source.name}.zip" if source.files else name or source.name
    if source.sha256 and folder.holds(f"{name} {source.files} {source.sha256}"):
        return False
    # Named by its address, so that a transfer is never resumed from another one.
    fetched = folder.draft(hashlib.sha256(source.url.encode()).hexdigest())
    client.save(source.url, fetched)
    try:
        if source.files:
            checksum = _keep_members(fetched, source.files, folder.draft(name))
        else:
            with fetched.replace(folder.draft(name)).open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
        if source.sha256 and checksum != source.sha256:
            raise DownloadError(f"the checksum is {checksum}, not {source.sha256}")
    except (DownloadError, *DAMAGED_ARCHIVE, RuntimeError) as error:
        folder.discard_drafts()
        raise DownloadError(f"{source.url}: {error}") from error
    edition = f"{name} {source.files} {checksum}"
    if folder.holds(edition):
        folder.discard_drafts()
        return False
    folder.publish(edition, [name])
    return True


def _keep_members(fetched: Path, patterns: Sequence[str], kept: Path) -> str:
    """Returns the checksum of what `sha256sum` prints for them, in the order of their names.

    GitHub packs a commit anew for each request, so only the members' bytes can be pinned.
    """
    listing = hashlib.sha256()

    def members(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
        for name, info in sorted(_matching(archive, patterns).items()):
            if info.file_size > MAX_MEMBER_BYTES:
                raise DownloadError(f"{name} is over {MAX_MEMBER_BYTES:,} bytes")
            content = archive.read(info)
            listing.update(f"{hashlib.sha256(content).hexdigest()}  {name}\n".encode())
            yield name, content

    with zipfile.ZipFile(fetched) as archive:
        write_archive(kept, members(archive))
    return listing.hexdigest()


def _matching(archive: zipfile.ZipFile, patterns: Sequence[str]) -> dict[str, zipfile.ZipInfo]:
    """A pattern may leave out the one folder that holds everything, as in GitHub's archives."""
    whole = {info.filename: info for info in archive.infolist() if not info.is_dir()}
    has_top = len({name.partition("/")[0] for name in whole}) == 1
    below_top = {name.partition("/")[2]: info for name, info in whole.items() if has_top}
    found: dict[str, zipfile.ZipInfo] = {}
    for pattern in patterns:
        for members in (below_top, whole):
            if names := [name for name in members if PurePosixPath(name).full_match(pattern)]:
                found |= {name: members[name] for name in names}
                break
        else:
            raise DownloadError(f"no file in the archive matches {pattern}")
    return found


def write_archive(path: Path, members: Iterable[tuple[str, bytes]]) -> list[str]:
    """Without time stamps, so that the same members give the same file, and the cache holds."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        return archive.namelist()
