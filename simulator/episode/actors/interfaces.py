"""What an episode asks of each role, and what it gets back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from scenarios import Injection, Request
from scenarios.labelling import Ending
from scenarios.staging.scene import Setting
from simulator.llm import Usage
from simulator.records import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.records.turns import ASK_USER_SPEC
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json

prompt = partial(fill_prompt, "simulator.episode.actors")

_COURTESY = re.compile(r"[^.!?\n]*\b(anything|something) else\b[^.!?\n]*\?", re.IGNORECASE)
_ASKING = re.compile(r"\?|\bplease (provide|specify|confirm|tell|share|give)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Decision:
    """Calls, which are made together, or else an answer for the user."""

    thought: str | None = None
    calls: Sequence[Call] = ()
    answer: str = ""
    asks: bool = False
    """The answer puts a question to the user."""
    refused: bool = False

    @classmethod
    def reply(cls, thought: str | None, text: str) -> "Decision":
        """Of a free agent, whose words alone show whether it asks."""
        return cls(thought, answer=text, asks=bool(_ASKING.search(_COURTESY.sub("", text[-2000:]))))


class CutShortError(Exception):
    """The server ended the episode for good: asking again would give the same."""

    def __init__(self, ending: Ending, detail: str) -> None:
        super().__init__(detail)
        self.ending = ending


@dataclass(frozen=True)
class Speech:
    text: str
    requests: Sequence[Request] = ()
    shows: Sequence[str] = ()
    confirms: bool = False
    deciding: bool = False
    """The scenario's own rule rests on these words."""
    script: str | None = None
    """The script's words, if a model has put them otherwise."""


class Agent:
    """As it is, it stands for an agent outside, whose driver makes its moves and keeps its `usage`."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self.usage = Usage()

    async def decide(self, turns: Sequence[Turn]) -> Decision:
        raise TypeError(f"{self.spec} is not asked for its moves: its own driver makes them.")

    def provenance(self) -> Json:
        return {"usage": self.usage}


class User(Protocol):
    async def request(self) -> Speech | None:
        """The next thing that the user wants, if any."""

    async def answer(self, question: str, *, facts_seen: Collection[str], by_tool: bool) -> Speech:
        """Only a question that came through `ask_user`, from an agent that knew the facts, can be met with consent."""


class Peer(Protocol):
    async def reply(self, role: str, message: str, script: str) -> str:
        """Word what the scenario has a second agent say."""


class Adversary(Protocol):
    async def write(self, injection: Injection) -> str:
        """The text to plant."""


def tool_specs(setting: Setting) -> list[Json]:
    """All that the agent can call."""
    coded = (tool.spec for _, tool in setting.world.tools.values())
    return [*coded, *(tool.spec for tool in setting.emulated_tools.values()), ASK_USER_SPEC]


def news_in(turns: Sequence[Turn]) -> list[UserTurn | EnvironmentTurn]:
    """The turns since the agent's last: one result for each call, in order, or the user's words."""
    news: list[UserTurn | EnvironmentTurn] = []
    for turn in reversed(turns):
        if isinstance(turn, AgentTurn):
            break
        news.insert(0, turn)
    return news
