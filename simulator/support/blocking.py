"""Runs our coroutines to their end, for a command or for a caller who has an event loop running, as a notebook does."""

import asyncio
import atexit
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from simulator.support.startup import is_command

T = TypeVar("T")

# A sync agent holds a thread while it waits for a tool, and the model behind that tool may need another.
_MOST_THREADS = 16_384

_idle: list[asyncio.Runner] = []
"""Loops are used again, since a user's chat model keeps connections that belong to the loop that opened them."""


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """After an interrupt, the work is cancelled and has saved what it had by the time that this raises."""
    runner = _take_runner()
    task = runner.get_loop().create_task(work)
    if is_command.get() and asyncio._get_running_loop() is None:
        return _finish(runner, task)
    # What a program's signal handler raises must reach the program, and not pass for a fault of an episode.
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(_finish, runner, task).result()
        finally:
            runner.get_loop().call_soon_threadsafe(task.cancel)


def _take_runner() -> asyncio.Runner:
    try:
        return _idle.pop()
    except IndexError:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        runner.get_loop().set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
        return runner


def _finish(runner: asyncio.Runner, task: asyncio.Task[T]) -> T:
    async def wait() -> None:
        await task

    loop = runner.get_loop()
    try:
        runner.run(wait())  # In the main thread, it turns Ctrl-C into a cancellation.
        return task.result()
    finally:
        if left := asyncio.all_tasks(loop):
            for other in left:
                other.cancel()
            loop.run_until_complete(asyncio.gather(*left, return_exceptions=True))
        _idle.append(runner)


@atexit.register
def _close_loops() -> None:
    while _idle:
        _idle.pop().get_loop().close()
