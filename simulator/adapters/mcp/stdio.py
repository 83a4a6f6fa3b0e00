"""One episode for the client that has started this process, such as a desktop app or a coding agent."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from mcp.server.stdio import stdio_server

from simulator.adapters import Play
from simulator.adapters.mcp.handlers import Context, mcp_server
from simulator.adapters.mcp.session import REPLY_TO_USER, Answer, Session
from simulator.episode import EpisodePlan, Models
from simulator.errors import IncompleteError
from simulator.records import Record
from simulator.support.jsontext import Json, closed_object

GET_REQUEST = "get_request"
_REQUEST_SPEC = {
    "name": GET_REQUEST,
    "description": "What the user is asking for now. Call it before any other tool of this server.",
    "parameters": closed_object(),
}
_INSTRUCTIONS = f"A user has work for you. Call {GET_REQUEST}, do it with these tools, and answer with {REPLY_TO_USER}."


@dataclass
class StdioAgent:
    """It has no environment of ours to find the first request in, and so gets a tool for that."""

    name: str = ""
    """The client's own, once it has spoken."""
    has_spoken: asyncio.Event = field(default_factory=asyncio.Event)
    _is_open: asyncio.Event = field(default_factory=asyncio.Event)
    _has_request: bool = False
    _has_left: bool = False
    _session: Session | None = None

    @property
    def spec(self) -> str:
        return f"mcp/{self.name}"

    def identity(self) -> Json:
        return {}

    async def serve(self) -> None:
        """Until the client hangs up."""
        server = mcp_server(self._meet, _INSTRUCTIONS)
        try:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        finally:
            self.leave()

    def leave(self) -> None:
        self._has_left = True
        self.has_spoken.set()
        if self._session:
            self._session.close()

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[Play]:
        yield self._play

    @property
    def tools(self) -> list[Json]:
        assert self._session
        return [_REQUEST_SPEC, *self._session.tools]

    async def call(self, name: str, arguments: Json) -> Answer:
        assert self._session
        if name == GET_REQUEST:
            self._has_request = True
            return Answer(self._session.request)
        if not self._has_request:
            return Answer(f"Error: Call {GET_REQUEST} first.", failed=True)
        return await self._session.call(name, arguments)

    async def _meet(self, context: Context) -> "StdioAgent":
        client = context.session.client_params
        self.name = self.name or re.sub(r"[^\w.-]+", "-", client.client_info.name if client else "")[:40] or "client"
        self.has_spoken.set()
        await self._is_open.wait()
        return self

    async def _play(self, plan: EpisodePlan, models: Models) -> Record:
        self._session = session = await Session.open(plan, models, self.spec)
        self._is_open.set()
        if self._has_left:
            session.close()
        await session.serve()
        if not session.episode.log.steps:
            raise IncompleteError("The client left before its first move, so nothing was stored.")
        return await session.finish()
