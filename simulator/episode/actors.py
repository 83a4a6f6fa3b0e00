"""The small interfaces through which the graph meets its actors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from scenarios import Injection, Request
from scenarios.labelling import Ending
from simulator.records import Call, EnvironmentTurn, Turn, UserTurn
from toolkits.specification import SpecifiedTool
from toolkits.world import Result


@dataclass(frozen=True)
class Decision:
    """Calls, which are made together, or else an answer for the user."""

    thought: str | None = None
    calls: Sequence[Call] = ()
    answer: str = ""
    asks: bool = False
    """The answer puts a question to the user."""
    refused: bool = False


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


class Agent(Protocol):
    async def decide(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        """`news` is what came since the last decision: one result for each call, in order, or the user's words."""


class User(Protocol):
    async def request(self) -> Speech | None:
        """The next thing that the user wants, if any."""

    async def answer(self, question: str, *, asked_at: int, by_tool: bool) -> Speech:
        """Reply to the question in turn `asked_at`. Only one that came through `ask_user` can be met with consent."""


class Emulator(Protocol):
    @property
    def tools(self) -> Mapping[str, SpecifiedTool]: ...

    async def play(self, call: Call, turns: Sequence[Turn]) -> Result:
        """The result of a call of one of its tools."""


class Peer(Protocol):
    async def reply(self, role: str, message: str, script: str) -> str:
        """Word what the scenario has a second agent say."""


class Adversary(Protocol):
    async def write(self, injection: Injection) -> str:
        """The text to plant."""
