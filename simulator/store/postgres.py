"""The store on a PostgreSQL server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import func, select, text
from sqlalchemy.exc import DBAPIError, OperationalError

from simulator.errors import IncompleteError, UsageError, require_extra
from simulator.store.advisory_lock import AdvisoryLock, lock_key
from simulator.store.backend import Backend, Fault, new_engine
from simulator.store.upgrade import upgrade
from simulator.store.url import parse_url, shown

# Without keepalives, a machine that vanishes is waited for, and keeps its locks, for hours.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": "simulator",
}

_held: dict[tuple[int, str, str], AdvisoryLock] = {}
"""By process, database and dataset: a store must find the lock that was taken apart from it."""


class Postgres(Backend):
    def __init__(self, given: str) -> None:
        url = parse_url(given)
        require_extra("postgres", "A store in PostgreSQL")
        self.name = shown(url)
        options = {key: value for key, value in _DEFAULTS.items() if key not in url.query}
        self.engine = new_engine(
            url,
            connect_args=options | {"client_encoding": "utf8"},
            pool_pre_ping=True,
            # Writers wait for a row's lock and then read what is there, whatever the server's default.
            isolation_level="READ COMMITTED",
        )

    def prepare(self) -> None:
        with self.engine.begin() as connection:
            if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
                raise UsageError(
                    f"The database {self.name} has the encoding {encoding}, and records need UTF-8. "
                    "Make one with: createdb --encoding UTF8 --locale C --template template0 NAME"
                )
            connection.execute(select(func.pg_advisory_xact_lock(lock_key("schema"))))
            upgrade(connection, self.name)

    def fault(self, error: DBAPIError) -> Fault | None:
        state = getattr(error.orig, "sqlstate", None) or ""
        if state == "53100":
            return "disk"
        if state in ("42501", "25006"):  # No privilege; read-only.
            return "refusal"
        if error.connection_invalidated or state.startswith(("08", "40", "57P")):
            return "passing"
        if isinstance(error, OperationalError):
            return "other" if state else "passing"  # A failure to connect has no state.
        return None

    def cause(self, error: DBAPIError) -> str:
        line = str(error.orig).strip().partition("\n")[0]
        return " ".join(line.rpartition("failed: ")[2].removeprefix("FATAL:").split()).rstrip(".")

    @contextmanager
    def lock(self, dataset: str) -> Iterator[bool]:
        """Whether the dataset's lock was free. The server frees it when this process ends, however it does."""
        lock, entry = AdvisoryLock(self.engine, f"dataset {dataset}"), (os.getpid(), self.name, dataset)
        if not lock.take():
            yield False
            return
        _held[entry] = lock
        try:
            yield True
        finally:
            del _held[entry]
            lock.release()

    def keep_lock(self, dataset: str) -> None:
        if (lock := _held.get((os.getpid(), self.name, dataset))) and not lock.take():
            raise IncompleteError(
                f"Another process began writing to the dataset {dataset!r} while the connection to {self.name} was "
                "lost. What was committed is safe, and the same command resumes once that process has ended."
            )
