"""Answers MCP's requests from a session. All that a client can learn of an episode passes through here."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from simulator.adapters.mcp.session import Answer
from simulator.support.jsontext import Json

Context = ServerRequestContext[Any]


class Tools(Protocol):
    @property
    def tools(self) -> list[Json]: ...

    async def call(self, name: str, arguments: Json) -> Answer: ...


def mcp_server(tools_for: Callable[[Context], Awaitable[Tools]], instructions: str | None = None) -> Server[Any]:
    """Arguments are not checked here, so that a bad call gets on record too."""

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=spec["name"], description=spec.get("description"), input_schema=spec["parameters"])
                for spec in (await tools_for(context)).tools
            ]
        )

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        answer = await (await tools_for(context)).call(call.name, call.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=answer.text)], is_error=answer.failed)

    return Server("workplace", version="1", instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool)
