"""The store as one file."""

from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError, OperationalError

from simulator.store.backend import Backend, Fault, new_engine
from simulator.store.upgrade import upgrade

_BUSY_SECONDS = 60


class SQLite(Backend):
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path
        self.engine = new_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS})
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def prepare(self) -> None:
        # Turning on WAL, like migrating, fails at once if another process is at it too.
        with FileLock(self._path.with_suffix(".lock")), self.engine.begin() as connection:
            upgrade(connection, self.name)

    def fault(self, error: DBAPIError) -> Fault | None:
        code = getattr(error.orig, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return "disk"
        if code.startswith(("SQLITE_READONLY", "SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return "refusal"
        return "other" if isinstance(error, OperationalError) else None

    def cause(self, error: DBAPIError) -> str:
        # A quota or a limit on the size of files is not SQLITE_FULL.
        vague = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_IOERR")
        return f"{error.orig}, as when the disk is full" if vague else str(error.orig)

    def keep_lock(self, dataset: str) -> None:
        """The workspace's lock file is all there is, and it cannot be lost."""


def _configure(connection: Any, _: object) -> None:
    # The driver's own transactions leave out schema changes, so _begin takes over.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A transaction that reads and then writes does not wait for other writers, unless it takes the lock first.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")
