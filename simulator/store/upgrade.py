"""Brings the tables up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlmodel import SQLModel

from simulator.errors import UsageError
from simulator.store.tables import DatasetRow

_MIGRATIONS = Path(__file__).parent / "migrations"


def upgrade(connection: Connection, store_name: str) -> None:
    """Call it in a transaction, with other processes kept out."""
    revisions = sorted(file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    versioned = inspect(connection).has_table("alembic_version")
    current = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if current == revisions[-1]:
        return
    if current and current not in revisions:
        raise UsageError(
            f"{store_name} was written by a later release or by another program (schema {current}). "
            "Upgrade, or use another database."
        )

    if not versioned:
        _create(connection, revisions[-1])
    else:
        migrate(connection, "head")


def _create(connection: Connection, revision: str) -> None:
    """What the migrations would make, without loading Alembic. A user's program may have SQLModel tables of its own."""
    ours = [vars(row)["__table__"] for row in SQLModel.__subclasses__() if row.__module__ == DatasetRow.__module__]
    SQLModel.metadata.create_all(connection, ours, checkfirst=False)
    connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": revision})


def migrate(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
