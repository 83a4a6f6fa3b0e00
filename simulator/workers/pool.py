"""The driver's view of its workers: one open job, which outlives the loss of any of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

from simulator.errors import IncompleteError
from simulator.llm import Meter, Snapshot, Usage
from simulator.llm.cache import Answer, Answers
from simulator.workers.messages import (
    Begin,
    Connection,
    ConnectionLostError,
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

logger = logging.getLogger("simulator")

LOSSES_PER_WORKER = 3
START_SECONDS = 120.0


@dataclass(eq=False)
class _WorkerHandle:
    """What the driver knows of one worker."""

    connection: Connection
    outbox: Outbox
    results: dict[int, asyncio.Future[Any]] = field(default_factory=dict)
    releases: dict[str, asyncio.Future[Answer | None]] = field(default_factory=dict)
    holds: set[asyncio.Task[None]] = field(default_factory=set)
    snapshot: Snapshot = field(default_factory=Snapshot)
    spent: Usage = field(default_factory=Usage)


class WorkerPool:
    def __init__(
        self,
        start: Callable[[], Awaitable[Connection]],
        size: int,
        begin: Begin,
        max_in_flight: int,
        answers: Answers,
        meter: Meter,
    ) -> None:
        self.max_in_flight = max_in_flight
        self._start, self._size, self._begin, self._answers, self._meter = start, size, begin, answers, meter
        self._items_per_worker = -(-max_in_flight // size)
        self._workers: list[_WorkerHandle] = []
        self._ready: list[_WorkerHandle] = []
        self._alive: set[_WorkerHandle] = set()
        """Those that have sent a message, though perhaps still waiting for their model's first reply."""
        self._change = asyncio.Condition()
        self._failure: Exception | None = None
        self._numbers, self._losses = count(), 0
        self._warnings: set[str] = set()

    @property
    def spent(self) -> Usage:
        return sum((worker.spent for worker in self._workers), Usage())

    async def __aenter__(self) -> Self:
        self._supervisors = [asyncio.create_task(self._supervise()) for _ in range(self._size)]
        return self

    async def __aexit__(self, *exception: object) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.wait(self._supervisors)
        await asyncio.gather(*map(_stop, self._workers))
        # An answer that could not be stored after its item was done.
        if self._failure and not any(exception):
            raise self._failure

    async def do(self, item: Any) -> Any:
        while True:
            worker, number = await self._free_worker(), next(self._numbers)
            worker.results[number] = result = asyncio.get_running_loop().create_future()
            worker.outbox.put(Do(number, item))
            try:
                return await result
            except ConnectionLostError:
                continue

    async def _free_worker(self) -> _WorkerHandle:
        async with self._change:
            while not self._failure:
                worker = min(self._ready, key=lambda worker: len(worker.results), default=None)
                if worker and len(worker.results) < self._items_per_worker:
                    return worker
                try:
                    async with asyncio.timeout(None if self._alive else START_SECONDS):
                        await self._change.wait()
                except TimeoutError:
                    raise IncompleteError(
                        f"No worker has started in {START_SECONDS:.0f} seconds. The same command resumes."
                    ) from None
            raise self._failure

    async def _supervise(self) -> None:
        """Run a worker, and start another whenever it is lost."""
        try:
            while True:
                await self._run_worker(await self._start())
        except Exception as error:
            await self._fail(error)

    async def _run_worker(self, connection: Connection) -> None:
        self._workers.append(worker := _WorkerHandle(connection, Outbox(connection.send)))
        try:
            connection.send([self._begin])
            while True:
                for message in await connection.receive():
                    self._handle(worker, message)
                self._alive.add(worker)
                await self._notify()
        except ConnectionLostError as error:
            self._record_loss(worker, error)
            await _stop(worker)
            await self._notify()

    def _handle(self, worker: _WorkerHandle, message: Message) -> None:
        match message:
            case Done(number, result):
                if not (awaited := worker.results.pop(number)).done():
                    awaited.set_result(result)
            case Status(snapshot, spent):
                worker.snapshot, worker.spent = snapshot, spent
                self._meter.include(worker, snapshot)
            case Hold(key):
                worker.releases[key] = asyncio.get_running_loop().create_future()
                worker.holds.add(hold := asyncio.create_task(self._hold(worker, key, worker.releases[key])))
                hold.add_done_callback(worker.holds.discard)
            case Release(key, answer):
                worker.releases.pop(key).set_result(answer)
            case Ready():
                self._ready.append(worker)
            case Warned(text) if text not in self._warnings:
                self._warnings.add(text)
                logger.warning("%s", text)
            case Failed(error):
                raise error

    async def _hold(self, worker: _WorkerHandle, key: str, release: Awaitable[Answer | None]) -> None:
        try:
            async with self._answers.hold(key) as slot:
                worker.outbox.put(Held(key, slot.stored))
                slot.new = await release
        except Exception as error:
            await self._fail(error)

    def _record_loss(self, worker: _WorkerHandle, error: ConnectionLostError) -> None:
        self._losses += 1
        if self._losses > LOSSES_PER_WORKER * self._size:
            raise IncompleteError(f"Workers keep being lost, the last because {error}. The same command resumes.")
        logger.warning("A worker was lost: %s. Its work in hand goes to the others, and a new one starts.", error)
        self._alive.discard(worker)
        self._ready = [other for other in self._ready if other is not worker]
        self._meter.include(worker, replace(worker.snapshot, in_flight=0, waiting={}, concurrency=0, max_concurrency=0))
        _fail_results(worker, error)

    async def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        for worker in self._workers:
            _fail_results(worker, self._failure)
        await self._notify()

    async def _notify(self) -> None:
        async with self._change:
            self._change.notify_all()


async def _stop(worker: _WorkerHandle) -> None:
    # What it has released is paid for, and is stored before the rest is given up.
    await asyncio.sleep(0)
    for hold in list(worker.holds):
        hold.cancel()
    await worker.connection.close()


def _fail_results(worker: _WorkerHandle, error: Exception) -> None:
    for result in worker.results.values():
        if not result.done():
            result.set_exception(error)
