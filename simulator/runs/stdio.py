"""Adds a dataset's next episode, as the client that has started this process plays it."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from simulator.adapters.mcp.stdio import StdioAgent
from simulator.errors import IncompleteError, UsageError
from simulator.options import GenerateOptions
from simulator.runs.generate import Run


async def serve_next_episode(options: GenerateOptions, tell: Callable[[str], None]) -> None:
    """The server stays until the client hangs up, which would else report it as broken."""
    agent = StdioAgent()
    serving, playing = asyncio.create_task(agent.serve()), asyncio.create_task(_play(agent, options, tell))

    def stop() -> None:
        agent.leave()
        playing.add_done_callback(lambda _: _exit(playing.result()))

    # Many clients end a server with a signal, and what was played by then must be kept.
    with suppress(NotImplementedError):
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    if status := await playing:
        _exit(status)
    await serving


async def _play(agent: StdioAgent, options: GenerateOptions, tell: Callable[[str], None]) -> int:
    """Returns the exit status."""
    await agent.has_spoken.wait()
    if not agent.name:
        return 0
    try:
        run = Run(options, client=agent)
        await run.fill()
        if run.failures:
            raise IncompleteError(f"The episode failed and left no record: {run.first_failure}")
    except (UsageError, IncompleteError, OSError) as error:
        tell(f"Error: {error}")
        return 1 if isinstance(error, IncompleteError) else 2
    tell(f"The episode is saved. Read it with: python -m simulator show {run.name}{run.workspace.flags}")
    return 0


def _exit(status: int) -> None:
    """The thread that reads stdin cannot be stopped, and an orderly exit would wait for it."""
    sys.stderr.flush()
    os._exit(status)
