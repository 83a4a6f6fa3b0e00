"""What a driver and a worker say to each other. They send lists of these."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from simulator.llm import Limits, Snapshot, Usage
from simulator.llm.cache import Answer
from simulator.workers.job import OpenableJob


@dataclass(frozen=True)
class Begin:
    job: OpenableJob[Any, Any]
    concurrency: int
    limits: Limits
    gather_seconds: float
    """How long the worker may keep a result, to send it with others."""


@dataclass(frozen=True)
class Ready:
    pass


@dataclass(frozen=True)
class Do:
    number: int
    item: Any


@dataclass(frozen=True)
class Done:
    number: int
    result: Any


@dataclass(frozen=True)
class Hold:
    """Asks for a cached answer, and for nobody else to get it until it is released."""

    key: str


@dataclass(frozen=True)
class Held:
    key: str
    answer: Answer | None


@dataclass(frozen=True)
class Release:
    key: str
    answer: Answer | None


@dataclass(frozen=True)
class Status:
    snapshot: Snapshot
    spent: Usage


@dataclass(frozen=True)
class Warned:
    text: str


@dataclass(frozen=True)
class Failed:
    """The run cannot go on."""

    error: Exception


Message = Begin | Ready | Do | Done | Hold | Held | Release | Status | Warned | Failed


class ConnectionLostError(Exception):
    """The other side is gone."""


class Connection(Protocol):
    """The driver's end of the connection to one worker."""

    def send(self, messages: list[Message]) -> None: ...

    async def receive(self) -> list[Message]:
        """Raises ConnectionLostError."""

    async def close(self) -> None:
        """End the worker, whatever it is doing. It may be called again."""


class Outbox:
    """Sends in one go what is said within a moment, or within one turn of the event loop."""

    def __init__(self, send: Callable[[list[Message]], None], gather_seconds: float = 0) -> None:
        self._send, self._gather_seconds = send, gather_seconds
        self._waiting: list[Message] = []

    def put(self, message: Message) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(self._gather_seconds, self.flush)
        self._waiting.append(message)

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting:
            self._send(waiting)
