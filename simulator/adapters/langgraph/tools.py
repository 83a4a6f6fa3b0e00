"""An episode's tools in LangChain's form. They check nothing, so that a bad call gets on record too."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from copy import deepcopy
from typing import Any

from langchain_core.tools import BaseTool

from simulator.adapters.calls import Calls
from simulator.llm.wire.langchain.messages import plain
from simulator.llm.wire.tools import portable_tools
from simulator.records import Call
from simulator.support.jsontext import Json


class _WorldTool(BaseTool):
    submit: Callable[[Json], Future[str]]
    loop: asyncio.AbstractEventLoop

    def _to_args_and_kwargs(self, tool_input: str | Json, tool_call_id: str | None) -> tuple[tuple[Any, ...], Json]:
        # As one value, since an argument may be named `self` or `config`.
        return (tool_input if isinstance(tool_input, dict) else {"input": tool_input},), {}

    def _run(self, arguments: Json) -> str:
        if asyncio._get_running_loop() is self.loop:
            raise RuntimeError(f"In async code, call {self.name} with `await tool.ainvoke(...)`.")
        try:
            return self.submit(arguments).result()
        except CancelledError:
            # This one is no Exception, so that the agent does not take it for a tool's error and go on.
            raise asyncio.CancelledError from None

    async def _arun(self, arguments: Json) -> str:
        return await asyncio.wrap_future(self.submit(arguments))


def world_tools(specs: Sequence[Json], calls: Calls) -> list[BaseTool]:
    toolset = portable_tools(specs)

    def tool(declaration: Json) -> BaseTool:
        name = toolset.names[declaration["name"]]
        return _WorldTool(
            name=declaration["name"],
            description=declaration.get("description", ""),
            args_schema=deepcopy(declaration["parameters"]),
            submit=lambda arguments: calls.submit(Call(tool=name, arguments=plain(arguments))),
            loop=calls.loop,
        )

    return [tool(declaration) for declaration in toolset.declarations]
