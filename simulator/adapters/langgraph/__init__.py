"""A user's own LangGraph agent, or any Runnable over messages, as the agent under test."""

from dataclasses import dataclass, field
from secrets import token_hex

from simulator.episode import EpisodePlan, Models
from simulator.options import AgentFactory
from simulator.records import Record
from simulator.support.jsontext import Json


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

    async def run_episode(self, plan: EpisodePlan, models: Models) -> Record:
        from simulator.adapters.langgraph.driver import drive  # LangChain is slow to load.

        return await drive(plan, models, self.build, self.spec)
