"""Finds the files of each source, and identifies their content."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import starmap
from typing import IO

import xxhash

from kanaforge_pipeline.corpus.formats.detection import WITH_FIELDS, format_by_name
from kanaforge_pipeline.corpus.sources.names import (
    is_hidden,
    is_named_compressed,
    is_text_of,
)
from kanaforge_pipeline.corpus.sources.probing import naming_faults, open_archive, probe
from kanaforge_pipeline.settings import Source
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

_WILDCARD = re.compile(r"[*?\[]")
_PARALLEL_REQUESTS = 16
_SMALLEST_COMPRESSED_FILE = 9


@dataclass(frozen=True)
class InputFile:
    source: Source
    path: str
    size: int
    fingerprint: str
    """A hash of the content, or the checksum that the bucket keeps."""
    modified: int = field(default=0, compare=False, repr=False)
    """For a file on a disk, its time stamp before it was hashed."""

    @property
    def recorded_path(self) -> str:
        """For the manifest and tables. A name on a disk need not be UTF-8."""
        return os.fsencode(self.path).decode(errors="backslashreplace")


@dataclass(frozen=True)
class SourceFiles:
    sizes: dict[str, int]
    """The files to read, by path, in order."""
    skipped: int
    """Files that lie among them and are not text of the source, such as indexes."""


def list_inputs(sources: Sequence[Source], skipped: Sequence[str] = ()) -> list[InputFile]:
    """The files to read, in a fixed order. A file that one source names twice comes once.

    No folder or glob matches the paths in `skipped`, or anything below them.
    """
    found: dict[tuple[str, str], tuple[Source, str, int]] = {}
    for source in sources:
        for path, size in list_source(source, skipped).sizes.items():
            identity = os.path.realpath(path) if files.is_local(path) else path
            found.setdefault((source.name, identity), (source, path, size))
    _check_field_options([(source, path) for source, path, _ in found.values()])
    if all(files.is_local(source.path) for source in sources):
        return list(starmap(_identify, found.values()))
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        return list(pool.map(lambda file: _identify(*file), found.values()))


def check_unchanged(file: InputFile) -> None:
    """Otherwise the new content would be cached under the old one's fingerprint."""
    if _modified(file.path) != file.modified:
        raise InputError(f"{file.path}: changed while it was being read; build again")


def list_source(source: Source, skipped: Sequence[str] = ()) -> SourceFiles:
    try:
        find = _local_files if files.is_local(source.path) else _remote_files
        found = dict(sorted(find(source.path, _lies_in(skipped, source.path))))
    except OSError as error:
        raise unreadable(error.filename or source.path, error) from error
    if source.path in found:
        return SourceFiles(found, 0)
    if not found:
        cause = "matches no file" if _WILDCARD.search(source.path) else "no such file"
        raise InputError(
            f"{source.path}: {'empty folder' if os.path.isdir(source.path) else cause}"
        )
    sizes = {path: size for path, size in found.items() if is_text_of(source.kind, path)}
    if not sizes:
        raise InputError(f"{source.path}: none of its files is {source.kind} input")
    return SourceFiles(sizes, len(found) - len(sizes))


def fingerprint(path: str) -> str:
    try:
        if not files.is_local(path):
            return files.stored_checksum(path)
        digest = xxhash.xxh3_128()
        with open(path, "rb") as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
        return digest.hexdigest()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read: {error.strerror or error}")


def _check_field_options(inputs: Sequence[tuple[Source, str]]) -> None:
    """A --text-field or --markup may be given for a mix of files, but must apply to one."""
    given: defaultdict[str, list[tuple[Source, str]]] = defaultdict(list)
    for source, path in inputs:
        for flag, value in (("--text-field", source.text_field), ("--markup", source.markup)):
            if value:
                given[f"{flag} {value}"].append((source, path))
    for option, given_for in given.items():
        given_for.sort(key=lambda each: format_by_name(each[1]) not in WITH_FIELDS)
        for source, path in given_for:
            with naming_faults(path), files.open_file(path) as file:
                if _has_fields(file, path, source):
                    break
        else:
            raise InputError(
                f"{given_for[0][1]}: {option} cannot apply, as this is not CSV, TSV, Parquet or "
                "JSON; --format says what a file is"
            )


def _has_fields(file: IO[bytes], name: str, source: Source) -> bool:
    if form := probe(file, name, source).form:
        return form in WITH_FIELDS
    archive = open_archive(file)
    members = (each for each in archive.infolist() if not each.is_dir() and not each.flag_bits & 1)
    return any(
        probe(archive.open(member), member.filename, source).form in (*WITH_FIELDS, None)
        for member in members
        if not is_hidden(member.filename) and is_text_of(source.kind, member.filename)
    )


def _identify(source: Source, path: str, size: int) -> InputFile:
    if is_named_compressed(path) and size < _SMALLEST_COMPRESSED_FILE:
        raise InputError(f"{path}: is cut short: {size} bytes cannot be a compressed file")
    modified = _modified(path)
    return InputFile(source, path, size, fingerprint(path), modified)


def _modified(path: str) -> int:
    return os.stat(path).st_mtime_ns if files.is_local(path) else 0


def _lies_in(skipped: Sequence[str], pattern: str) -> Callable[[str], bool]:
    """A source that is named by a path within a skipped folder is meant, and is read."""

    def as_folder(path: str) -> str:
        return files.join(os.path.realpath(path) if files.is_local(path) else path, "")

    is_glob = _WILDCARD.search(pattern) and not os.path.exists(pattern)
    root = as_folder(os.path.dirname(_WILDCARD.split(pattern)[0]) if is_glob else pattern)
    folders = tuple(each for each in map(as_folder, skipped) if not root.startswith(each))
    return lambda path: bool(folders) and as_folder(path).startswith(folders)


def _local_files(pattern: str, is_skipped: Callable[[str], bool]) -> Iterator[tuple[str, int]]:
    matches = [pattern] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)
    visited: set[str] = set()
    for match in sorted(matches):
        yield from _walk(match, visited, is_skipped)


def _walk(
    path: str, visited: set[str], is_skipped: Callable[[str], bool]
) -> Iterator[tuple[str, int]]:
    if is_skipped(path):
        return
    if not os.path.isdir(path):
        size = os.path.getsize(path)
        if not os.path.isfile(path):
            raise InputError(
                f"{path}: a pipe or a device cannot be read twice; save the text in a file"
            )
        yield path, size
    elif (folder := os.path.realpath(path)) not in visited:  # Links may form a loop.
        visited.add(folder)
        for name in sorted(os.listdir(path)):
            if not is_hidden(name):
                yield from _walk(os.path.join(path, name), visited, is_skipped)


def _remote_files(pattern: str, is_skipped: Callable[[str], bool]) -> Iterator[tuple[str, int]]:
    root = _WILDCARD.split(pattern)[0].rpartition("/")[0]
    for path, size in files.match_objects([pattern, files.join(pattern, "**")]).items():
        if path.endswith("/") or is_skipped(path):
            continue
        if path == pattern or not is_hidden(path[len(root) :]):
            yield path, size
