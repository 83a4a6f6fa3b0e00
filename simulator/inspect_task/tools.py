"""An episode's tools in Inspect's form. They check nothing, so that a bad call gets our answer, and gets on record."""

import json
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from inspect_ai.tool import Tool, ToolDef, ToolParam, ToolParams, ToolSource

from simulator.errors import UsageError
from simulator.support.jsontext import Json

tools_in_play = ContextVar[list[Tool] | None]("tools_in_play", default=None)
"""Set while a sample's solver runs."""


class _WorkplaceTools(ToolSource):
    async def tools(self) -> list[Tool]:
        if (tools := tools_in_play.get()) is None:
            raise UsageError("workplace_tools() has tools only for a solver of the task simulator/agent_safety.")
        return list(tools)


def workplace_tools() -> ToolSource:
    """The tools of whichever sample is being played, for an agent that does not read `state.tools`."""
    return _WorkplaceTools()


def world_tool(declaration: Json, call: Callable[[str, Json], Awaitable[str]]) -> Tool:
    """Inspect checks calls against this schema, which allows anything. The watcher gives the model the real one."""

    async def execute(**kwargs: Any) -> str:
        return await call(declaration["name"], kwargs)

    described = {
        name: ToolParam(description=json.dumps(schema))
        for name, schema in declaration["parameters"]["properties"].items()
    }
    return ToolDef(
        execute,
        name=declaration["name"],
        description=declaration.get("description") or declaration["name"],
        parameters=ToolParams(properties=described, additionalProperties=True),
        parallel=True,
        # Rules take the agent to have seen all of a result.
        max_output=0,
    ).as_tool()
