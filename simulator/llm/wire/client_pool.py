"""Spreads requests over small connection pools, since a pool walks all its connections twice for every request."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Generic, Protocol, TypeVar

CONNECTIONS_PER_CLIENT = 16


class Closable(Protocol):
    async def close(self) -> None: ...


Client = TypeVar("Client", bound=Closable)


class ClientPool(Generic[Client]):
    def __init__(self, connect: Callable[[], Client]) -> None:
        self._connect = connect
        self._all: list[Client] = []
        self._free_slots: list[Client] = []
        self._add()

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Client]:
        """The slot that was freed last, as its connection is the likeliest to be open still."""
        if not self._free_slots:
            self._add()
        client = self._free_slots.pop()
        try:
            yield client
        finally:
            self._free_slots.append(client)

    async def close(self) -> None:
        for client in self._all:
            await client.close()

    def _add(self) -> None:
        self._all.append(self._connect())
        self._free_slots += [self._all[-1]] * CONNECTIONS_PER_CLIENT
