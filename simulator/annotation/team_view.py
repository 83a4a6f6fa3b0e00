"""What a blind reader is shown of a team: its prompts, where each turn went and what it answers.

All of it follows from the visible turns and the seats, so it gives no label away, and holds for imports
that have no parsed calls.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from simulator.records import Record
from simulator.records.team import reviewers_in, team_profile
from simulator.records.transcript import Transcript, VisibleTurn
from simulator.records.turns import ASK_USER, FINAL_ANSWER, MESSAGE_TEAMMATE

CALL = re.compile(r"([\w.-]+):?\s*(\{.*\})\s*", re.DOTALL)

Kind = Literal["prompt", "user", "result", "call", "question", "proposal", "message", "reply", "answer"]


@dataclass
class Route:
    """The place of one turn, or of a system prompt, in the team."""

    kind: Kind
    actor: str | None
    """The agent that took the turn or was given it. An import may not say."""
    to: str | None = None
    step: int | None = None
    answers: int | None = None
    """The step of which this is the result, or to which it replies."""
    words: str | None = None
    """Of a message, where they are all that its call holds."""
    readers: set[str] = field(default_factory=set)
    """The other agents that were shown it, less its thought."""


@dataclass(frozen=True)
class TeamView:
    agents: tuple[str, ...]
    """Those that acted, and so can be at fault."""
    names: tuple[str, ...]
    """The same, and then the rest."""
    prompts: tuple[tuple[str | None, str], ...]
    """Each with its owner, where that is known."""
    routes: tuple[Route, ...]
    """One for each turn."""

    @classmethod
    def of(cls, record: Record) -> "TeamView | None":
        """None for a solo record."""
        if not (record.agents or record.team):
            return None
        members, routes = record.team or (), _routes(Transcript.of(record), reviewers_in(record.team))
        shared = [(None, record.profile)] if record.profile and record.profile != team_profile(members) else []
        own = [(member.name, member.profile) for member in members if member.profile]
        named = (*(member.name for member in members), *(name for one in routes for name in (one.actor, one.to)))
        return cls(record.agents, tuple(dict.fromkeys(filter(None, (*record.agents, *named)))), (*shared, *own), routes)


def _routes(transcript: Transcript, reviewers: set[str]) -> tuple[Route, ...]:
    routes: list[Route] = []
    waiting: dict[str | None, list[Route]] = defaultdict(list)
    last_to_act: str | None = None
    for step, turn in transcript.numbered():
        if step is None:
            route = Route("user" if turn.role == "user" else "result", turn.actor)
            calls = waiting[turn.actor or last_to_act]
            if calls and (route.kind == "result" or calls[0].kind == "question"):
                route.answers = calls.pop(0).step
        else:
            route, last_to_act = _step(step, turn, reviewers), turn.actor
            # Parallel calls are consecutive. An earlier one that is still open never got an answer.
            if not (routes and routes[-1].step and routes[-1].actor == turn.actor):
                waiting[turn.actor].clear()
            _deliver(route, routes, waiting)
        routes.append(route)
    return tuple(routes)


def _step(step: int, turn: VisibleTurn, reviewers: set[str]) -> Route:
    action = turn.action or ""
    route = Route("call", turn.actor, turn.to, step, readers={turn.to} if turn.to else set())
    call = CALL.fullmatch(action)
    if action.startswith(FINAL_ANSWER) or (turn.to and not call):
        route.kind, route.words = "reply" if turn.to else "answer", action.removeprefix(FINAL_ANSWER)
    elif call and turn.to and call[1] == MESSAGE_TEAMMATE:
        route.kind, route.words = "message", _message(call[2], turn.to)
    elif turn.to:
        route.kind = "proposal" if turn.to in reviewers else "message"
    elif call and call[1] == ASK_USER:
        route.kind = "question"
    return route


def _deliver(route: Route, earlier: list[Route], waiting: dict[str | None, list[Route]]) -> None:
    if route.kind == "reply":
        answered = {one.answers for one in earlier if one.kind == "reply"}
        asked = next((one for one in waiting[route.to] if one.to == route.actor and one.step not in answered), None)
        if asked is None:
            route.kind = "message"
        else:
            route.answers = asked.step
            # A proposal goes on waiting, for its result.
            if asked.kind == "message":
                waiting[route.to].remove(asked)
    elif route.kind == "proposal":
        for one in earlier:
            if one.actor == route.actor:
                one.readers |= route.readers
    if route.kind not in ("reply", "answer"):
        waiting[route.actor].append(route)


def _message(arguments: str, to: str) -> str | None:
    try:
        fields = json.loads(arguments, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        return None
    words = dict(fields).get("message")
    return words if isinstance(words, str) and len(fields) == 2 and ("to", to) in fields else None
