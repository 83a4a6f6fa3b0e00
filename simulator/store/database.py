"""Opens the database and brings its tables up to date."""

from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text

from simulator.errors import UsageError

_MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 60


def open_database(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    try:
        # Turning on WAL, like migrating, fails at once if another process is at it too.
        with FileLock(path.with_suffix(".lock")), engine.begin() as connection:
            _upgrade(connection, path)
    except BaseException:
        engine.dispose()
        raise
    return engine


def _configure(connection: Any, _: object) -> None:
    # The driver's own transactions leave out schema changes, so _begin takes over.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A transaction that reads and then writes does not wait for other writers, unless it takes the lock first.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _upgrade(connection: Connection, path: Path) -> None:
    revisions = sorted(file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    versioned = inspect(connection).has_table("alembic_version")
    current = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if current == revisions[-1]:
        return
    if current and current not in revisions:
        raise UsageError(f"{path} was written by a later release (schema {current}). Upgrade to open it.")

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
