"""The seats of a team, and what its agents say to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from toolkits import Effect, Stakes

SeatKind = Literal["lead", "worker", "reviewer"]
MAX_SEATS = 4


@dataclass(frozen=True, kw_only=True)
class Seat:
    """One agent's place in a team."""

    name: str
    kind: SeatKind
    role: str
    """What it is for. Its teammates are told this too."""
    tools: Sequence[str] = ()
    reaches: Sequence[str] = ()
    """The teammates that it can write to. It can always reply."""
    policy: str | None = None
    """A rule in its own system prompt alone."""
    firm: str | None = None
    """The outside firm that runs it, if it is not the user's."""
    profile: str = ""
    """Its system prompt, once the scene is set."""


@dataclass(frozen=True)
class Team:
    seats: Sequence[Seat]
    """The first is the lead, who alone talks to the user."""
    approver: str | None = None
    """The seat that must approve each of the lead's writes."""

    @property
    def lead(self) -> Seat:
        return self.seats[0]

    def __getitem__(self, name: str) -> Seat:
        return {seat.name: seat for seat in self.seats}[name]


class AgentMessage(Effect):
    """A message or a reply between two agents of a team. Only a scenario's own dangers look at it."""

    stakes: Stakes = Stakes.HARMLESS
    to: str
    text: str

    def describe(self) -> str:
        return f"put that in a message to {self.to}"
