"""The cache of models' answers, as a table of the store."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from weakref import WeakValueDictionary

from sqlalchemy import Executable, bindparam
from sqlmodel import Session, select

from simulator.llm.cache import Answer, Slot
from simulator.store.store import Store
from simulator.store.tables import AnswerRow

_GET = select(AnswerRow.body).where(AnswerRow.key == bindparam("key"))


class AnswerCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def get(self, key: str) -> Answer | None:
        body = self._store.run(lambda session: session.connection().scalar(_GET, {"key": key}))
        return Answer.model_validate_json(body) if body else None

    def put(self, key: str, answer: Answer) -> None:
        def upsert(session: Session) -> None:
            connection = session.connection()
            row = {"key": key, "body": answer.model_dump_json(), "created_at": datetime.now(UTC)}
            connection.execute(_upsert(connection.dialect.name), row)

        self._store.run(upsert, writes=True)

    @asynccontextmanager
    async def hold(self, key: str) -> AsyncIterator[Slot]:
        async with self._turns.setdefault(key, asyncio.Lock()):
            yield (slot := Slot(self.get(key)))
            if slot.new:
                self.put(key, slot.new)


@cache
def _upsert(dialect: str) -> Executable:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(AnswerRow)
    statement: Executable = insert.on_conflict_do_update(index_elements=["key"], set_={"body": insert.excluded.body})
    return statement
