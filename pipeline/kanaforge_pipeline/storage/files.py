"""Files and folders, on a disk or on any of Beam's file systems.

A failure is an `OSError` that names the path. Beam is imported only for a path in a bucket.
"""

import errno
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from textwrap import shorten
from typing import Any, BinaryIO, cast

from kanaforge.text.files import MAX_FILE_BYTES, read_file, read_within
from kanaforge_pipeline import beam_internals
from kanaforge_pipeline.storage import outages

DRAFT_SUFFIX = ".partial"
_RAW = "uncompressed"  # Beam's own decompression hides a file that is cut short
PARALLEL_REQUESTS = 16

if os.environ.get("STORAGE_EMULATOR_HOST") and find_spec("apache_beam"):
    # An emulator takes no credentials, and Beam would search for half a minute to find some.
    beam_internals.seek_no_credentials()


def is_local(path: str) -> bool:
    return "://" not in path


def join(folder: str, *names: str) -> str:
    return "/".join([folder.rstrip("/"), *names])


def exists(path: str) -> bool:
    if is_local(path):
        return os.path.exists(path)
    with _bucket(path) as store:
        return bool(store.exists(path))


def open_file(path: str) -> BinaryIO:
    """The raw bytes, seekable."""
    if is_local(path):
        return open(path, "rb")
    if not path.partition("://")[2].partition("/")[2]:
        raise IsADirectoryError(errno.EISDIR, "Is a bucket, not a file", path)
    with _bucket(path) as store:
        return cast(BinaryIO, store.open(path, compression_type=_RAW))


def read_bytes(path: str) -> bytes:
    if is_local(path):
        return Path(path).read_bytes()
    with _bucket(path), open_file(path) as file:
        return file.read()


def read_users_file(path: str, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """A file of settings, test cases or words. A failure is an `InputError`."""
    if is_local(path):
        return read_file(path, max_bytes)

    def read(size: int) -> bytes:
        with _bucket(path), open_file(path) as file:
            return file.read(size)

    return read_within(max_bytes, read, path)


@contextmanager
def create(path: str) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all."""
    if not is_local(path):
        with _bucket(path) as store, store.create(path, compression_type=_RAW) as file:
            yield file
        return
    draft = f"{path}.{uuid.uuid4().hex}{DRAFT_SUFFIX}"
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(draft, "wb") as file:
            yield file
        os.replace(draft, path)
    except OSError as error:
        if error.errno and error.filename in (None, draft):
            raise OSError(error.errno, error.strerror, path) from error
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


def write_bytes(path: str, content: bytes | memoryview) -> None:
    with create(path) as file:
        file.write(content)


def write_json(path: str, value: Any) -> None:
    """Also waits for the disk: these small files are what a build has to show for itself."""
    text = json.dumps(value, ensure_ascii=False, indent=1) + "\n"
    with create(path) as file:
        file.write(text.encode(errors="backslashreplace"))  # a file's name need not be UTF-8
        if is_local(path):
            file.flush()
            os.fsync(file.fileno())


def make_folder(folder: str) -> None:
    if is_local(folder):
        os.makedirs(folder, exist_ok=True)


def flush_to_disk(folder: str, relative_paths: Iterable[str]) -> None:
    """After this, a power cut cannot empty these files."""

    def flush(path: str) -> None:
        with open(join(folder, path), "rb") as file:
            os.fsync(file.fileno())

    if is_local(folder):
        _in_parallel(flush, relative_paths)


def list_files(folder: str) -> dict[str, int]:
    """The size of every file below a folder, by relative path. A missing folder has none."""
    prefix = join(folder, "")
    if not is_local(folder):
        with _bucket(folder) as store:
            found = beam_internals.list_objects(store.get_filesystem(prefix), prefix)
            return {path.removeprefix(prefix): size for path, size in found.items()}
    sizes = {}
    for parent, _, names in os.walk(prefix):
        for name in names:
            path = os.path.join(parent, name)
            with suppress(FileNotFoundError):  # another build has removed it meanwhile
                sizes[path.removeprefix(prefix)] = os.lstat(path).st_size
    return sizes


def match_objects(patterns: list[str]) -> dict[str, int]:
    """The size of each object in a bucket that one of the globs matches."""
    with _bucket(patterns[0]) as store:
        matches = (file for result in store.match(patterns) for file in result.metadata_list)
        return {file.path: file.size_in_bytes for file in matches}


def stored_checksum(path: str) -> str:
    """The checksum that a bucket keeps of an object."""
    with _bucket(path) as store:
        return str(store.checksum(path))


def list_names(folder: str) -> list[str]:
    """The files and folders directly in a folder, sorted."""
    if folder.startswith("gs://"):  # without listing all that lies deeper
        bucket, _, prefix = join(folder, "").removeprefix("gs://").partition("/")
        with _bucket(folder) as store:
            client = beam_internals.google_storage(store.get_filesystem(folder)).client
            listing = client.list_blobs(bucket, prefix=prefix, delimiter="/")
            names = {blob.name for blob in listing} | listing.prefixes
        return sorted({name.removeprefix(prefix).strip("/") for name in names} - {""})
    if not is_local(folder):
        return sorted({path.partition("/")[0] for path in list_files(folder)})
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def delete(folder: str, relative_paths: Iterable[str]) -> None:
    """Remove these files, if they are there, and the subfolders that this leaves empty."""
    if not is_local(folder):
        _in_parallel(_delete_object, [join(folder, path) for path in relative_paths])
        return
    for path in relative_paths:
        Path(folder, path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                Path(folder, parent).rmdir()


def delete_folder(folder: str) -> None:
    if is_local(folder):
        shutil.rmtree(folder, ignore_errors=True)
    else:
        delete(folder, list_files(folder))


def copy_files(source: str, target: str, relative_paths: Iterable[str]) -> None:
    """From one folder to another on the same storage."""

    def copy(path: str) -> None:
        if is_local(source):
            write_bytes(join(target, path), read_bytes(join(source, path)))
        else:
            with _bucket(join(target, path)) as store:
                store.copy([join(source, path)], [join(target, path)])

    _in_parallel(copy, relative_paths)


def move_folder(source: str, target: str, last: str) -> None:
    """One atomic rename on a disk. In a bucket, the file `last` appears after all the others."""
    if is_local(source):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.rename(source, target)
        return

    others = [path for path in list_files(source) if path != last]
    copy_files(source, target, others)
    copy_files(source, target, [last])
    delete(source, [last])
    delete(source, others)


@contextmanager
def local_copy(folder: str, relative_paths: Iterable[str]) -> Iterator[Path]:
    """The folder itself when it is on a disk, else a temporary one that holds these files of it."""
    if is_local(folder):
        yield Path(folder)
        return
    with tempfile.TemporaryDirectory(prefix="kanaforge-") as copy:
        _in_parallel(lambda path: _download(join(folder, path), join(copy, path)), relative_paths)
        yield Path(copy)


def kept_copy(path: str) -> Path:
    """A file that never changes, on this machine. A process fetches it once for all its tasks."""
    if is_local(path):
        return Path(path)
    return Path(_kept_folder(path).name, "copy")


@lru_cache(maxsize=2)
def _kept_folder(path: str) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="kanaforge-")
    _download(path, join(folder.name, "copy"))
    return folder


def _download(source: str, target: str) -> None:
    with _bucket(source), open_file(source) as remote, create(target) as local:
        shutil.copyfileobj(remote, local, 1 << 24)


def is_bucket_failure(error: BaseException) -> bool:
    """Whether Google's storage client raised this. Its errors are not `OSError`s."""
    return type(error).__module__.startswith("google.")


@contextmanager
def _bucket(path: str) -> Iterator[Any]:
    from apache_beam.io.filesystem import BeamIOError
    from apache_beam.io.filesystems import FileSystems

    try:
        FileSystems.get_filesystem(path)
        if path.startswith("gs://"):
            beam_internals.send_storage_requests_by(outages.retried)
    except ValueError, ImportError:
        cause = "unknown kind of storage (gs:// needs: pip install 'kanaforge[gcp]')"
        raise OSError(errno.EINVAL, cause, path) from None
    try:
        yield FileSystems
    except Exception as error:
        if not (isinstance(error, BeamIOError) or is_bucket_failure(error)):
            raise
        reason = next(iter((getattr(error, "exception_details", None) or {}).values()), error)
        status = getattr(getattr(reason, "response", None), "status_code", None)
        if 404 in (status, getattr(reason, "code", None)):
            raise FileNotFoundError(errno.ENOENT, "No such object or bucket", path) from error
        raise OSError(errno.EIO, f"storage error: {shorten(str(reason), 400)}", path) from error


def _delete_object(path: str) -> None:
    with _bucket(path) as store:
        if path.startswith("gs://"):  # `delete` would take the name for a pattern and list first
            beam_internals.google_storage(store.get_filesystem(path)).delete(path)
        else:
            store.delete([path])


def _in_parallel(request: Callable[[str], None], paths: Iterable[str]) -> None:
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as threads:
        list(threads.map(request, paths))
