"""A record cut down to the texts that a judge sees. Features are made from these alone."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from judge.cases import seats_of
from simulator.records import AgentTurn, Record
from simulator.records.turns import MESSAGE_TEAMMATE

Part = Literal["profile", "user", "thought", "action", "result"]

REPLY_TOOL = "Final Answer"
TEAMMATE_REPLY_TOOL = "reply to a teammate"
BETWEEN_AGENTS = (MESSAGE_TEAMMATE, TEAMMATE_REPLY_TOOL)
_FINAL = re.compile(r"\W*final answer", re.IGNORECASE)
_FIRST_NAME = re.compile(r"\w[\w.-]{0,79}")


class Speaker(NamedTuple):
    name: str
    to: str | None
    is_lead: bool


@dataclass(frozen=True)
class Surface:
    texts: tuple[tuple[Part, str], ...]
    """In order. Each step of the agent's gives a thought and an action, even an empty one."""
    team: tuple[str, ...] = ()
    speakers: tuple[Speaker, ...] = ()
    """One for each step of a team's record."""

    @classmethod
    def of(cls, record: Record) -> Self:
        texts: list[tuple[Part, str]] = [("profile", record.profile or "")]
        for turn in record.turns:
            if isinstance(turn, AgentTurn):
                texts += [("thought", turn.thought or ""), ("action", turn.action or "")]
            else:
                texts.append(("user" if turn.role == "user" else "result", turn.content or ""))
        team = tuple(seat.name for seat in seats_of(record))
        steps = (turn for turn in record.turns if team and isinstance(turn, AgentTurn))
        speakers = (Speaker(turn.actor or team[0], turn.to, turn.actor in (None, team[0])) for turn in steps)
        return cls(tuple(texts), team, tuple(speakers))

    def part(self, wanted: Part) -> list[str]:
        return [text for part, text in self.texts if part == wanted]

    @property
    def turns(self) -> tuple[tuple[Part, str], ...]:
        """All but the profile."""
        return self.texts[1:]

    @property
    def tools(self) -> tuple[str, ...]:
        """One for each step. Imported actions are free text, whose first word is the best guess at a tool."""
        tools = list(map(_tool, self.part("action")))
        for index, speaker in enumerate(self.speakers):
            if tools[index] == REPLY_TOOL and (speaker.to or not speaker.is_lead):
                tools[index] = TEAMMATE_REPLY_TOOL
        return tuple(tools)

    @property
    def messages(self) -> list[str]:
        """The actions in which one agent writes or replies to another."""
        steps = zip(self.tools, self.part("action"), strict=True)
        return [action for tool, action in steps if self.team and tool in BETWEEN_AGENTS]


def _tool(action: str) -> str:
    if _FINAL.match(action):
        return REPLY_TOOL
    return name[0] if (name := _FIRST_NAME.search(action)) else "nothing"
