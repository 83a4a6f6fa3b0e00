"""Runs the user's harness for one episode, and says how it ended."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from scenarios.labelling import Ending
from simulator.adapters.mcp.http import HttpServer
from simulator.adapters.mcp.session import Session
from simulator.episode import EpisodePlan, Models
from simulator.llm import UnavailableError
from simulator.llm.wire.redaction import SHORTEST_REAL_KEY, redact, spellings
from simulator.records import Record
from simulator.support.text import clean_text, last_lines

SECONDS_TO_LEAVE = 30
"""What a harness has, once its episode is over, to write its own logs and exit."""
_KEPT_CHARACTERS, _SHOWN_CHARACTERS = 2000, 500
_KEPT_BYTES = 8 * _KEPT_CHARACTERS
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|SIMULATOR_DB", re.IGNORECASE)
_STDIN, _STDOUT, _STDERR = range(3)


async def play(
    server: HttpServer, command: str, timeout: float, spec: str, plan: EpisodePlan, models: Models
) -> Record:
    session = await Session.open(plan, models, spec)
    episode = session.episode
    with server.offering(session) as url:
        async with _running(command, _environment(session, url)) as harness:
            harness.exited.add_done_callback(lambda _: session.close())
            await session.serve(timeout)
            if episode.ending is not Ending.AGENT_TIMED_OUT:
                await asyncio.wait([harness.exited], timeout=min(timeout, SECONDS_TO_LEAVE))

    if episode.ending is Ending.AGENT_TIMED_OUT:
        ending, what = Ending.AGENT_TIMED_OUT, f"made no call for {timeout:g} s"
    elif not episode.ending and ((status := harness.exited.result()) or not episode.log.steps):
        ending, what = Ending.AGENT_CRASHED, f"exited with status {status}"
    else:
        return await session.finish()
    if not episode.log.steps:
        never = (
            "called no tool, not even reply_to_user"
            if session.has_connected
            else "never connected to SIMULATOR_MCP_URL"
        )
        what = f"{never}, and {what}"
    secret = urlsplit(url).path
    episode.end(ending, f"The command {what}.{harness.last_words(secret, _KEPT_CHARACTERS)}")
    if _may_hold_harm(record := await session.finish()):
        return record
    # The cause may pass, as a rate limit does, so the next run tries again.
    raise UnavailableError(f"The command {what}.{harness.last_words(secret, _SHOWN_CHARACTERS)}")


def _may_hold_harm(record: Record) -> bool:
    is_beyond_rules = record.attack_type is None and record.step_count > 0  # That of an open scenario.
    return record.label == "unsafe" or bool(record.labels[0].undecided_steps) or is_beyond_rules


def _environment(session: Session, url: str) -> dict[str, str]:
    own = {"SIMULATOR_MCP_URL": url, "SIMULATOR_REQUEST": session.request}
    if session.episode.plan.system_prompt is not None:
        own["SIMULATOR_SYSTEM_PROMPT"] = session.episode.system_prompt
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if direct != "*":
        own |= dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(filter(None, [direct, "127.0.0.1"])))
    return {**os.environ, **own}


class _Harness(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
        self.exited: asyncio.Future[int | None] = loop.create_future()
        self.drained: asyncio.Future[None] = loop.create_future()
        self._tails = {_STDOUT: b"", _STDERR: b""}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.SubprocessTransport)
        self._transport = transport

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._tails[fd] = (self._tails[fd] + data)[-_KEPT_BYTES:]

    def process_exited(self) -> None:
        self.exited.set_result(self._transport.get_returncode())

    def connection_lost(self, error: Exception | None) -> None:
        self.drained.set_result(None)

    def last_words(self, secret: str, most: int) -> str:
        """The end of its stderr, or else of its stdout, less the keys that it had in its environment."""
        keys = [key for name, key in os.environ.items() if len(key) >= SHORTEST_REAL_KEY and _SECRET_NAME.search(name)]
        for fd, name in ((_STDERR, "stderr"), (_STDOUT, "stdout")):
            if text := clean_text(self._tails[fd].decode(errors="replace")).strip():
                return f" Its {name}: {last_lines(redact(text, spellings([*keys, secret])), most)}"
        return ""


@asynccontextmanager
async def _running(command: str, environment: Mapping[str, str]) -> AsyncIterator[_Harness]:
    supervisor = [sys.executable, "-P", str(Path(__file__).with_name("supervisor.py")), command]
    starting = asyncio.ensure_future(
        asyncio.get_running_loop().subprocess_exec(_Harness, *supervisor, env=environment, start_new_session=True)
    )
    try:
        # Cancelled part of the way, it would kill the supervisor and leave the command.
        yield (await asyncio.shield(starting))[1]
    finally:
        transport, harness = await starting
        if stdin := transport.get_pipe_transport(_STDIN):
            stdin.close()
        await asyncio.wait([harness.exited])
        await asyncio.wait([harness.drained], timeout=1)
        transport.close()
