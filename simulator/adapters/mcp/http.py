"""Serves many episodes on one port of loopback, each under a URL that only its own agent is given."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from secrets import token_urlsafe
from typing import Self

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from simulator.adapters.mcp.handlers import Context, mcp_server
from simulator.adapters.mcp.session import Session

MAX_REQUEST_BYTES = 1_000_000
_KEEP_ALIVE_SECONDS = 3600
"""A connection that we closed just as the agent came back from its model would pass for the agent's crash."""


class HttpServer:
    def __init__(self, host: str) -> None:
        self._host = host
        self._sessions: dict[str, Session] = {}
        self._manager = StreamableHTTPSessionManager(
            mcp_server(_session_in),
            json_response=True,
            stateless=True,
            # No origin is allowed, so no page in a browser is.
            security_settings=TransportSecuritySettings(allowed_hosts=[host]),
            max_request_body_size=MAX_REQUEST_BYTES,
        )

    @classmethod
    @asynccontextmanager
    async def running(cls) -> AsyncIterator[Self]:
        with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            app = cls(f"127.0.0.1:{listener.getsockname()[1]}")
            config = uvicorn.Config(
                app,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=1,
            )
            server = _EmbeddedServer(config)

            async def serve() -> None:
                # In a task of its own, or the manager would wrap the run's errors in a group.
                async with app._manager.run():
                    await server.serve([listener])

            serving = asyncio.create_task(serve())
            try:
                yield app
            finally:
                server.should_exit = True
                await serving

    @contextmanager
    def offering(self, session: Session) -> Iterator[str]:
        """Its URL, which is dead afterwards."""
        path = f"/{token_urlsafe(32)}/mcp"
        self._sessions[path] = session
        try:
            yield f"http://{self._host}{path}"
        finally:
            del self._sessions[path]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if session := self._sessions.get(scope["path"].rstrip("/")):
            session.has_connected = True
            await self._manager.handle_request({**scope, "episode": session}, receive, send)
        else:
            await PlainTextResponse("Nothing is served at this URL, or not any more.", 404)(scope, receive, send)


async def _session_in(context: Context) -> Session:
    assert context.request
    session: Session = context.request.scope["episode"]
    return session


class _EmbeddedServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Ctrl-C is the run's."""
        return nullcontext()
