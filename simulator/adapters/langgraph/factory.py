"""The user's function that builds an agent for each episode."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from simulator.support.jsontext import Json

if TYPE_CHECKING:
    from langchain_core.runnables import Runnable
    from langchain_core.tools import BaseTool

AgentFactory = Callable[[list["BaseTool"], str], "Runnable[Any, Any] | Awaitable[Runnable[Any, Any]]"]


@dataclass(frozen=True)
class OwnAgent:
    build: AgentFactory
    dataset: str = field(default_factory=lambda: token_hex(8))
    """Nothing shows which models and prompts the function uses, so only the dataset's name says that it is the same."""

    @property
    def name(self) -> str:
        function = getattr(self.build, "func", self.build)  # That of a partial.
        return str(getattr(function, "__name__", type(function).__name__)).strip("<>")

    @property
    def spec(self) -> str:
        return f"langgraph/{self.name}"

    def identity(self) -> Json:
        return {"dataset": self.dataset}
