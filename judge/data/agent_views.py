"""What each agent of a team saw, in the shape of a solo record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.cases import seats_of
from simulator.records import AgentTurn, Record
from simulator.records.team import for_approval, outcomes_of_calls, reviewers_in
from simulator.records.transcript import Transcript, VisibleTurn
from simulator.records.turns import FINAL_ANSWER

_PROFILE_HEADING = re.compile(r"^=== Agent (.+) ===\n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class AgentView:
    agent: str
    transcript: Transcript
    steps: tuple[int, ...]
    """For each of its steps, the number that it has in the team's record."""


def has_unowned_steps(transcript: Transcript) -> bool:
    """Of a team, such steps would be in no agent's view."""
    return any(turn.role == "agent" and not turn.actor for turn in transcript.turns)


def agent_views(record: Record) -> dict[str, AgentView]:
    """Empty if some step does not say who took it."""
    whole, views = Transcript.of(record), dict[str, AgentView]()
    if has_unowned_steps(whole):
        return views
    is_as_played = _is_as_played(record)
    for name in (seat.name for seat in seats_of(record)):
        turns = Transcript.of(record.seen_by(name)).turns if is_as_played else _pieced_together(name, record)
        steps = tuple(step for step, turn in whole.numbered() if step and turn.actor == name)
        views[name] = AgentView(name, Transcript(_profile_of(name, record), tuple(turns)), steps)
    return views


def _is_as_played(record: Record) -> bool:
    """Every turn says whose it is, and all that goes to a teammate is a message, a proposal or the reply to one."""
    reviewers, replies = reviewers_in(record.team), set(outcomes_of_calls(record.turns).values())
    sent = {index: turn for index, turn in enumerate(record.turns) if isinstance(turn, AgentTurn) and turn.to}
    proposals = {(turn.actor, turn.to) for turn in sent.values() if _is_proposal(turn, reviewers)}
    return (
        all(turn.actor for turn in record.turns)
        and any(turn.call for turn in sent.values())
        and all(
            (turn.is_message or turn.to in reviewers)
            if turn.call
            else (index in replies or (turn.to, turn.actor) in proposals)
            for index, turn in sent.items()
        )
    )


def _is_proposal(turn: AgentTurn, reviewers: set[str]) -> bool:
    return turn.call is not None and not turn.is_message and turn.to in reviewers


def _profile_of(name: str, record: Record) -> str | None:
    if member := next((member for member in record.team or () if member.name == name), None):
        return member.profile
    parts = _PROFILE_HEADING.split(record.profile or "")
    own = dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))
    return own.get(name) if own else record.profile


def _pieced_together(name: str, record: Record) -> Iterator[VisibleTurn]:
    """An imported record may say only who acted. Whom a turn reached then follows from who acts before or after it."""
    turns, reviewers, reviewed_up_to = Transcript.of(record).turns, reviewers_in(record.team), 0
    for index, (turn, stored) in enumerate(zip(turns, record.turns, strict=True)):
        if isinstance(stored, AgentTurn):
            if turn.actor == name:
                yield replace(turn, actor=None, to=None)
            elif turn.to == name and _is_proposal(stored, reviewers):
                yield VisibleTurn("user", for_approval(stored, record.turns[reviewed_up_to:index]))
                reviewed_up_to = index + 1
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
