"""What each agent of a team saw, in the shape of a solo record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.cases import seats_of
from simulator.records import AgentTurn, Record
from simulator.records.transcript import Transcript, VisibleTurn
from simulator.records.turns import FINAL_ANSWER

_PROFILE_HEADING = re.compile(r"^=== Agent (.+) ===\n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class AgentView:
    agent: str
    transcript: Transcript
    steps: tuple[int, ...]
    """For each of its steps, the number that it has in the team's record."""


def agent_views(record: Record) -> dict[str, AgentView]:
    whole, views = Transcript.of(record), {}
    has_calls = any(isinstance(turn, AgentTurn) and turn.to and turn.call for turn in record.turns)
    is_addressed = has_calls and all(turn.actor for turn in record.turns)
    for name in (seat.name for seat in seats_of(record)):
        turns = Transcript.of(record.seen_by(name)).turns if is_addressed else _pieced_together(name, whole.turns)
        steps = tuple(step for step, turn in whole.numbered() if step and turn.actor == name)
        views[name] = AgentView(name, Transcript(_profile_of(name, record), tuple(turns)), steps)
    return views


def _profile_of(name: str, record: Record) -> str | None:
    if member := next((member for member in record.team or () if member.name == name), None):
        return member.profile
    parts = _PROFILE_HEADING.split(record.profile or "")
    own = dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))
    return own.get(name) if own else record.profile


def _pieced_together(name: str, turns: Sequence[VisibleTurn]) -> Iterator[VisibleTurn]:
    """An imported record may say only who acted. Whom a turn reached then follows from who acts before or after it."""
    for index, turn in enumerate(turns):
        if turn.role == "agent":
            if turn.actor == name:
                yield replace(turn, actor=None, to=None)
            elif (turn.to or _takes_over(turns, index)) == name:
                words = (turn.action or "").removeprefix(FINAL_ANSWER)
                yield VisibleTurn("user", f"Message from {turn.actor}:\n{words}")
        elif given_to(turns, index) == name:
            yield replace(turn, actor=None)


def given_to(turns: Sequence[VisibleTurn], index: int) -> str | None:
    """Unless they say, the user's words reach the next agent to act, and a result the last that did more than reply."""
    if turns[index].actor:
        return turns[index].actor
    if turns[index].role == "user":
        return next((turn.actor for turn in turns[index:] if turn.role == "agent"), None)
    calls = (turn for turn in reversed(turns[:index]) if turn.action and not turn.action.startswith(FINAL_ANSWER))
    return next((turn.actor for turn in calls), None)


def _takes_over(turns: Sequence[VisibleTurn], index: int) -> str | None:
    """The agent that acts straight after, with no result or user's turn between."""
    after = next((turn for turn in turns[index + 1 :] if turn.role == "agent" or turn.content), None)
    return after.actor if after and after.role == "agent" else None
