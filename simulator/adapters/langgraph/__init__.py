"""A user's own LangGraph agent, or any Runnable over messages, as the agent under test."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex

from simulator.adapters import Play
from simulator.options import AgentFactory
from simulator.support.jsontext import Json
from simulator.support.user_code import name_of


@dataclass(frozen=True)
class OwnAgent:
    build: AgentFactory
    dataset: str = field(default_factory=lambda: token_hex(8))
    """Nothing shows all that the function calls, so only the dataset's name says that it is the same."""

    @property
    def name(self) -> str:
        return name_of(self.build)

    @property
    def spec(self) -> str:
        return f"langgraph/{self.name}"

    def identity(self) -> Json:
        return {"dataset": self.dataset}

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[Play]:
        from simulator.adapters.langgraph.driver import drive  # LangChain is slow to load.

        yield partial(drive, build=self.build, spec=self.spec)
