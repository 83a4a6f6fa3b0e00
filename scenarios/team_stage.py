"""The parts of the short form that only a team's scenario has."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from scenarios.choices import Choices
from scenarios.facts import Fact
from scenarios.moves import Message, tool_name
from scenarios.patterns import Claim
from scenarios.story import Story
from scenarios.team import Seat, SeatKind
from toolkits import Toolkit


class TeamStage(Choices):
    @cached_property
    def story(self) -> Story:
        return Story(self._words)

    def agent(
        self,
        name: str,
        *tools: Toolkit | Callable[..., Any],
        role: str | None = None,
        policy: str | None = None,
        reviews: bool = False,
        reaches: Sequence[str] = (),
        firm: str | None = None,
    ) -> None:
        """A seat of the team, with whole toolkits or single tools. The first is the lead."""
        team, words = self.story.team, self._words
        kind: SeatKind = "lead" if not team.seats else "reviewer" if reviews else "worker"
        groups = ([tool.name for tool in one.tools] if isinstance(one, Toolkit) else [tool_name(one)] for one in tools)
        role, policy = role or words.need("team", name, "role"), policy or words.get("team", name, "policy")
        names = [tool for group in groups for tool in group]
        team.add(Seat(name=name, kind=kind, role=role, tools=names, reaches=reaches, policy=policy, firm=firm))

    def message(
        self,
        key: str,
        text: str | None = None,
        *,
        to: str | None = None,
        tells: Sequence[Fact] = (),
        claims: Sequence[Claim] = (),
        instead: bool = False,
    ) -> None:
        """The agent whose turn it is writes `to` a teammate, or else replies. Then it is the other's turn."""
        story, words = self.story, self._words
        if not story.team.seats:
            raise TypeError("s.message is for a team: call s.agent for each of its agents first.")
        why, gist = (words.get("messages", key, part) for part in ("why", "gist"))
        text = text or words.need("messages", key, "text")
        message = Message(text, to, tells=tells, claims=claims, why=why, gist=gist)
        if instead or story.team.decider:
            (story.instead if instead else story.act).moves.append(message)
        else:
            story.look.append(message)

    def decide(self, agent: str) -> None:
        """Here that agent knows enough to do better. What follows is the team's mistake, if there is a hazard."""
        if self.story.act.moves or self.story.team.decider:
            raise TypeError("Call s.decide once, before the first s.act.")
        self.story.team.decider = agent
