"""A worker's main loop, in a local process or a Ray actor alike."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from simulator.errors import IncompleteError, UsageError
from simulator.llm import Meter, ModelError, Usage
from simulator.llm.cache import Answer, Slot
from simulator.support.user_code import describe_fault
from simulator.workers.job import OpenJob
from simulator.workers.messages import (
    Begin,
    Do,
    Done,
    Failed,
    Held,
    Hold,
    Message,
    Outbox,
    Ready,
    Release,
    Status,
    Warned,
)

_SECONDS_BETWEEN_STATUSES = 0.5


async def serve(receive: Callable[[], Awaitable[list[Message]]], send: Callable[[list[Message]], None]) -> None:
    """Until the driver ends it, or the run fails."""
    try:
        [begin] = await receive()
        assert isinstance(begin, Begin)
        await _Worker(begin, send).run(receive)
    except Exception as raised:
        error = raised
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        # Others' exceptions may not survive pickling.
        ours = isinstance(error, UsageError | IncompleteError | ModelError)
        send([Failed(error if ours else IncompleteError(f"A worker raised {describe_fault(error)}"))])


class _Worker(logging.Handler):
    def __init__(self, begin: Begin, send: Callable[[list[Message]], None]) -> None:
        super().__init__(logging.WARNING)
        self._begin, self._meter = begin, Meter(begin.limits)
        self._open_job: OpenJob[Any, Any] | None = None
        # The status goes first, so that the driver knows what a result has cost before it starts another item.
        self._outbox = Outbox(lambda messages: send([self._status(), *messages]), begin.gather_seconds)
        self._answers = _RemoteAnswers(self._outbox)
        self._items: asyncio.Queue[Do] = asyncio.Queue()

    async def run(self, receive: Callable[[], Awaitable[list[Message]]]) -> None:
        logging.getLogger("simulator").addHandler(self)
        try:
            with self._meter:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._listen(receive))
                    tasks.create_task(self._report())
                    await self._work()
        finally:
            self._outbox.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self._outbox.put(Warned(record.getMessage()))

    def _status(self) -> Status:
        return Status(self._meter.snapshot(), self._open_job.spent if self._open_job else Usage())

    async def _report(self) -> None:
        while True:
            self._outbox.put(self._status())
            await asyncio.sleep(_SECONDS_BETWEEN_STATUSES)

    async def _listen(self, receive: Callable[[], Awaitable[list[Message]]]) -> None:
        while True:
            for message in await receive():
                if isinstance(message, Do):
                    self._items.put_nowait(message)
                elif isinstance(message, Held):
                    self._answers.arrive(message)

    async def _work(self) -> None:
        async with (
            self._begin.job.open(self._answers, self._begin.concurrency) as open_job,
            asyncio.TaskGroup() as tasks,
        ):
            self._open_job = open_job
            self._outbox.put(Ready())
            for _ in range(open_job.max_in_flight):
                tasks.create_task(self._take_items(open_job))

    async def _take_items(self, open_job: OpenJob[Any, Any]) -> None:
        while True:
            message = await self._items.get()
            self._outbox.put(Done(message.number, await open_job.do(message.item)))


class _RemoteAnswers:
    """The cache of answers, which only the driver can read and write."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._awaited: dict[str, asyncio.Future[Answer | None]] = {}

    def arrive(self, held: Held) -> None:
        if not (awaited := self._awaited.pop(held.key)).cancelled():
            awaited.set_result(held.answer)

    @asynccontextmanager
    async def hold(self, key: str) -> AsyncIterator[Slot]:
        async with self._locks.setdefault(key, asyncio.Lock()):
            self._awaited[key] = asyncio.get_running_loop().create_future()
            self._outbox.put(Hold(key))
            slot = Slot(await self._awaited[key])
            try:
                yield slot
            finally:
                self._outbox.put(Release(key, slot.new))
