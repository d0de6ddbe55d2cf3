"""The history's SQLite database: a private file, or memory.

SQLite keeps the file whole through a kill and lets processes take turns.
"""

import os
import sqlite3
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kanaforge.user_words.locking import LOCK
from kanaforge_schemas.errors import InputError

_APPLICATION_ID = int.from_bytes(b"kfhi")
_FORMAT = 1
_WAIT_SECONDS = 30
_JOURNAL_BYTES = 4 << 20

# `history.Phrase` and `history.Sequel` describe the columns.
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS phrases (
        reading TEXT, surface TEXT, words TEXT, uses REAL, corrections REAL, completes INT,
        alone INT, chosen INT, used INT, PRIMARY KEY (reading, surface)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_initial ON phrases (
        substr(reading, 1, 1), used,
        reading, surface, uses, completes -- so that completion need not read the table
    ) WHERE completes;
    CREATE TABLE IF NOT EXISTS sequels (
        context TEXT, reading TEXT, surface TEXT, uses REAL, used INT,
        PRIMARY KEY (context, reading, surface)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_context ON sequels (context, used);
    CREATE INDEX IF NOT EXISTS by_correction ON phrases (used) WHERE corrections > 0;
    CREATE TABLE IF NOT EXISTS clock AS SELECT 0 AS now;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {_FORMAT};
    COMMIT;
"""


class Database:
    """Threads may share it. Any failure is an `InputError` that names the file."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.connections_made = 0
        self._open: sqlite3.Connection | None = None
        _ALL.add(self)

    def __del__(self) -> None:
        if self._open:
            self._open.close()

    def __getstate__(self) -> Path | bytes:
        with LOCK:
            return self.path or self._connection().serialize()

    def __setstate__(self, state: Path | bytes) -> None:
        Database.__init__(self, state if isinstance(state, Path) else None)
        if isinstance(state, bytes):
            self._connection().deserialize(state)

    def run(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with LOCK:
            try:
                return self._connection().execute(statement, values).fetchall()
            except UnicodeEncodeError:  # no stored text has a lone surrogate
                return []
            except (sqlite3.Error, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise InputError(f"cannot use the history {self.path}: {cause}") from error

    def value(self, statement: str, values: Sequence[object] = ()) -> Any:
        return self.run(statement, values)[0][0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with LOCK:
            try:
                self.run("BEGIN IMMEDIATE")
                yield
                self.run("COMMIT")
            finally:
                if self._open and self._open.in_transaction:
                    self._open.rollback()

    def bytes_in_use(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(pages * self.value("PRAGMA page_size"))

    def wipe_deleted(self) -> None:
        """Leave no trace of deleted rows, in the file or in its journal."""
        self.run("VACUUM")
        if self.path and self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise InputError(f"cannot erase from {self.path} while another program reads it")

    def close_file(self) -> None:
        if self.path and self._open:
            self._open.close()
            self._open = None

    def _connection(self) -> sqlite3.Connection:
        if not self._open:
            if self.path:
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    self.path.touch(0o600, exist_ok=False)
            connection = sqlite3.connect(
                self.path or ":memory:",
                timeout=_WAIT_SECONDS,
                check_same_thread=False,
                autocommit=True,
            )
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._open = connection
            self.connections_made += 1
        return self._open

    def _prepare(self, connection: sqlite3.Connection) -> None:
        owner, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and (owner, version) != (_APPLICATION_ID, _FORMAT):
            raise sqlite3.DatabaseError("another program or a later release wrote it")
        if self.path:
            if self.path.stat().st_mode & 0o077:  # the journal takes these permissions too
                self.path.chmod(0o600)
            _use_write_ahead_log(connection)
        connection.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
            f"PRAGMA journal_size_limit = {_JOURNAL_BYTES};" + ("" if tables else _SCHEMA)
        )


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Readers then never wait. For this one step SQLite does not wait for its turn by itself."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _close_files_for_fork() -> None:
    """A child would believe that it held its parent's file locks. Both sides connect anew."""
    LOCK.acquire()
    for database in list(_ALL):
        database.close_file()


_ALL = weakref.WeakSet[Database]()
os.register_at_fork(
    before=_close_files_for_fork, after_in_parent=LOCK.release, after_in_child=LOCK.release
)
