"""What can be spread over workers, and the loop that gives it its items."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeVar

from simulator.llm import Usage
from simulator.llm.cache import Answers

T = TypeVar("T")
ItemT = TypeVar("ItemT", contravariant=True)
ResultT = TypeVar("ResultT", covariant=True)


class OpenJob(Protocol[ItemT, ResultT]):
    """A job with its models open."""

    @property
    def max_in_flight(self) -> int:
        """How many items it should be given at once."""

    @property
    def spent(self) -> Usage:
        """What it has sent to models that no result accounts for."""

    async def do(self, item: ItemT) -> ResultT:
        """An item's own failure is a result. An exception stops the run."""


class OpenableJob(Protocol[ItemT, ResultT]):
    """All that a worker needs of a job."""

    def open(self, answers: Answers, concurrency: int) -> AbstractAsyncContextManager[OpenJob[ItemT, ResultT]]: ...


class Job(OpenableJob[ItemT, ResultT], Protocol):
    def max_in_flight(self, concurrency: int) -> int | None:
        """How many items may be in flight in the whole run. None if they never wait for a model."""

    def for_workers(self, count: int, *, elsewhere: bool) -> OpenableJob[ItemT, ResultT]:
        """A form that can be pickled. Workers `elsewhere` cannot read this machine's files."""


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[None]], *, concurrency: int) -> None:
    """The first exception cancels the items in flight, and is raised as itself."""
    queue = iter(items)

    async def worker() -> None:
        for item in queue:
            await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(concurrency):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
