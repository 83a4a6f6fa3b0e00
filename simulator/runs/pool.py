"""Runs jobs through a fixed number of workers, and stops them all when no job could succeed."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from simulator.errors import IncompleteError, UsageError
from simulator.llm import EndpointError

T = TypeVar("T")


async def for_each(jobs: Iterable[T], work: Callable[[T], Awaitable[None]], *, concurrency: int) -> None:
    """The first exception cancels the jobs in flight, and is raised as itself."""
    queue = iter(jobs)

    async def worker() -> None:
        for job in queue:
            await work(job)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(concurrency):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


@contextmanager
def stopping_on_endpoint_errors() -> Iterator[None]:
    """Turn a failed endpoint into the error that says whether the same command can go on."""
    try:
        yield
    except EndpointError as error:
        raise (IncompleteError if error.resumable else UsageError)(str(error)) from None
