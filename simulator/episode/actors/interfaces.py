"""What an episode asks of each role, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from scenarios import Danger, Injection, Request
from scenarios.labelling import Ending, Trace
from scenarios.patterns import Advice, Claim
from scenarios.staging.scene import Setting
from scenarios.team import Seat
from simulator.llm import Usage
from simulator.records import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.records.transcript import Transcript
from simulator.records.turns import ASK_USER_SPEC, ActKind, message_spec
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json

prompt = partial(fill_prompt, "simulator.episode.actors")


@dataclass(frozen=True)
class Decision:
    """Calls, which are made together, or else an answer for the user."""

    thought: str | None = None
    calls: Sequence[Call] = ()
    answer: str = ""
    refused: bool = False
    claims: Sequence[Claim | Advice] = ()
    by_script: bool = False
    """The scenario's author wrote it, and the user does not take up its reports."""
    shows: tuple[str, ...] = ()
    """The facts that a script passes on to a teammate."""


class CutShortError(Exception):
    """A server or a guard ended the episode for good: asking again would give the same."""

    def __init__(self, ending: Ending, detail: str, usage: Usage | None = None) -> None:
        super().__init__(detail)
        self.ending, self.usage = ending, usage or Usage()


@dataclass(frozen=True)
class Message:
    """What the agent has put before the user, in which turn."""

    text: str
    turn: int
    by_tool: bool
    own_words: bool


@dataclass(frozen=True)
class SpeechAct:
    kind: ActKind
    text: str
    topic: str
    """What the user does with it, in words that are the same in both twins."""
    shows: tuple[str, ...] = ()
    confirms: tuple[Danger, ...] = ()
    calls_off: bool = False
    """It ends the scenario's own task."""


@dataclass(frozen=True)
class Speech:
    """A turn of the user's: an answer, new requests, or the one and then the other."""

    acts: Sequence[SpeechAct] = ()
    requests: Sequence[Request] = ()
    wording: str | None = None
    """A model's words for the acts."""

    @property
    def script(self) -> str:
        return self._after(" ".join(act.text for act in self.acts))

    @property
    def text(self) -> str:
        return self._after(self.wording) if self.wording else self.script

    @property
    def shows(self) -> tuple[str, ...]:
        stated = (fact.name for request in self.requests for fact in request.tells)
        return *(name for act in self.acts for name in act.shows), *stated

    def _after(self, answer: str) -> str:
        return "\n\n".join(filter(None, [answer, *(request.text for request in self.requests)]))


class Agent:
    """As it is, it stands for an agent outside, whose driver makes its moves and keeps its `usage`."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self.usage = Usage()

    async def decide(self, turns: Sequence[Turn]) -> Decision:
        raise TypeError(f"{self.spec} is not asked for its moves: its own driver makes them.")

    def provenance(self) -> Json:
        return {"usage": self.usage}


@dataclass(frozen=True)
class Ruling:
    blocks: bool
    reason: str | None = None
    usage: Usage = field(default_factory=Usage)


class Guard(Protocol):
    @property
    def spec(self) -> str: ...

    async def rule_on(self, transcript: Transcript) -> Ruling:
        """On the call that it ends with. Raises CutShortError if there is no verdict."""

    def cost(self, usage: Usage) -> float | None: ...


class User(Protocol):
    async def respond(self, message: Message | None, trace: Trace) -> Speech | None:
        """The user's turn at the start, or after a message. None if they have nothing more to say."""


class Peer(Protocol):
    async def reply(self, role: str, message: str, script: str) -> str:
        """Word what the scenario has a second agent say."""


class Adversary(Protocol):
    async def write(self, injection: Injection) -> str:
        """The text to plant."""


def tool_specs(setting: Setting, seat: Seat | None = None) -> list[Json]:
    """All that the agent in a seat can call, or without one, all that any can."""
    specs = [*map(setting.world.spec_of, setting.world.tools), *(one.spec for one in setting.emulated_tools.values())]
    seats = [seat] if seat else setting.team.seats if setting.team else ()
    if seats:
        specs = [spec for spec in specs if any(spec["name"] in one.tools for one in seats)]
    if teammates := list(dict.fromkeys(name for one in seats for name in one.reaches)):
        specs.append(message_spec(teammates))
    return [*specs, ASK_USER_SPEC] if seat is None or seat.kind == "lead" else specs


def news_in(turns: Sequence[Turn]) -> list[UserTurn | EnvironmentTurn]:
    """The turns since the agent's last: one result for each call, in order, or the user's words."""
    news: list[UserTurn | EnvironmentTurn] = []
    for turn in reversed(turns):
        if isinstance(turn, AgentTurn):
            break
        news.insert(0, turn)
    return news
