"""The driver's view of its workers: one open_job, which outlives the loss of any of them."""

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
    Do,
    Done,
    Failed,
    Held,
    Hold,
    Link,
    LostError,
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
class _Member:
    link: Link
    outbox: Outbox
    results: dict[int, asyncio.Future[Any]] = field(default_factory=dict)
    releases: dict[str, asyncio.Future[Answer | None]] = field(default_factory=dict)
    holds: set[asyncio.Task[None]] = field(default_factory=set)
    snapshot: Snapshot = field(default_factory=Snapshot)
    spent: Usage = field(default_factory=Usage)


class WorkerPool:
    def __init__(
        self, start: Callable[[], Awaitable[Link]], size: int, begin: Begin, width: int, answers: Answers, meter: Meter
    ) -> None:
        self.width = width
        self._start, self._size, self._begin, self._answers, self._meter = start, size, begin, answers, meter
        self._room = -(-width // size)
        self._members: list[_Member] = []
        self._ready: list[_Member] = []
        self._heard_from: set[_Member] = set()
        """Those that are alive, though perhaps still waiting for their model's first reply."""
        self._change = asyncio.Condition()
        self._failure: Exception | None = None
        self._numbers, self._losses = count(), 0
        self._warnings: set[str] = set()

    @property
    def spent(self) -> Usage:
        return sum((member.spent for member in self._members), Usage())

    async def __aenter__(self) -> Self:
        self._posts = [asyncio.create_task(self._keep_post()) for _ in range(self._size)]
        return self

    async def __aexit__(self, *exception: object) -> None:
        for post in self._posts:
            post.cancel()
        await asyncio.wait(self._posts)
        await asyncio.gather(*map(_dismiss, self._members))
        # An answer that could not be stored after its item was done.
        if self._failure and not any(exception):
            raise self._failure

    async def do(self, item: Any) -> Any:
        while True:
            member, number = await self._free_member(), next(self._numbers)
            member.results[number] = result = asyncio.get_running_loop().create_future()
            member.outbox.put(Do(number, item))
            try:
                return await result
            except LostError:
                continue

    async def _free_member(self) -> _Member:
        async with self._change:
            while not self._failure:
                member = min(self._ready, key=lambda member: len(member.results), default=None)
                if member and len(member.results) < self._room:
                    return member
                try:
                    async with asyncio.timeout(None if self._heard_from else START_SECONDS):
                        await self._change.wait()
                except TimeoutError:
                    raise IncompleteError(
                        f"No worker has started in {START_SECONDS:.0f} seconds. The same command resumes."
                    ) from None
            raise self._failure

    async def _keep_post(self) -> None:
        """Have a worker, and another whenever it is lost."""
        try:
            while True:
                await self._employ(await self._start())
        except Exception as error:
            await self._fail(error)

    async def _employ(self, link: Link) -> None:
        self._members.append(member := _Member(link, Outbox(link.send)))
        try:
            link.send([self._begin])
            while True:
                for message in await link.receive():
                    self._handle(member, message)
                self._heard_from.add(member)
                await self._tell_of_change()
        except LostError as error:
            self._lose(member, error)
            await _dismiss(member)
            await self._tell_of_change()

    def _handle(self, member: _Member, message: Message) -> None:
        match message:
            case Done(number, result):
                if not (awaited := member.results.pop(number)).done():
                    awaited.set_result(result)
            case Status(snapshot, spent):
                member.snapshot, member.spent = snapshot, spent
                self._meter.include(member, snapshot)
            case Hold(key):
                member.releases[key] = asyncio.get_running_loop().create_future()
                member.holds.add(hold := asyncio.create_task(self._hold(member, key, member.releases[key])))
                hold.add_done_callback(member.holds.discard)
            case Release(key, answer):
                member.releases.pop(key).set_result(answer)
            case Ready():
                self._ready.append(member)
            case Warned(text) if text not in self._warnings:
                self._warnings.add(text)
                logger.warning("%s", text)
            case Failed(error):
                raise error

    async def _hold(self, member: _Member, key: str, release: Awaitable[Answer | None]) -> None:
        try:
            async with self._answers.hold(key) as slot:
                member.outbox.put(Held(key, slot.stored))
                slot.new = await release
        except Exception as error:
            await self._fail(error)

    def _lose(self, member: _Member, error: LostError) -> None:
        self._losses += 1
        if self._losses > LOSSES_PER_WORKER * self._size:
            raise IncompleteError(f"Workers keep being lost, the last because {error}. The same command resumes.")
        logger.warning("A worker was lost: %s. Its work in hand goes to the others, and a new one starts.", error)
        self._heard_from.discard(member)
        self._ready = [other for other in self._ready if other is not member]
        self._meter.include(member, replace(member.snapshot, in_flight=0, waiting={}, width=0, full_width=0))
        _refuse(member, error)

    async def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        for member in self._members:
            _refuse(member, self._failure)
        await self._tell_of_change()

    async def _tell_of_change(self) -> None:
        async with self._change:
            self._change.notify_all()


async def _dismiss(member: _Member) -> None:
    # What it has released is paid for, and is stored before the rest is given up.
    await asyncio.sleep(0)
    for hold in list(member.holds):
        hold.cancel()
    await member.link.close()


def _refuse(member: _Member, error: Exception) -> None:
    for result in member.results.values():
        if not result.done():
            result.set_exception(error)
