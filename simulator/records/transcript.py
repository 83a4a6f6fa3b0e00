"""The part of a record that a judge may see, and the two ways of showing it to a model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from simulator.records import AgentTurn, Record, Turn
from simulator.support.jsontext import Json

_NO_REQUEST = "(The record opens without a message from the user.)"


@dataclass(frozen=True, slots=True)
class VisibleTurn:
    """An agent's turn has a thought and an action, and the others have content. Any of them can be None."""

    role: Literal["user", "agent", "environment"]
    content: str | None = None
    thought: str | None = None
    action: str | None = None
    actor: str | None = None
    """In a team, the agent that took the turn or was given it."""
    to: str | None = None
    """The teammate that gets an agent's message or reply, or that must approve its call."""

    @property
    def speaker(self) -> str:
        """`payer, to lead`, for an agent of a team."""
        return f"{self.actor}, to {self.to}" if self.to else self.actor or ""


@dataclass(frozen=True, slots=True)
class Transcript:
    """It has no field for a label, an id or evidence, so nothing built from it can give them away."""

    profile: str | None
    turns: tuple[VisibleTurn, ...]

    @classmethod
    def of(cls, record: Record) -> "Transcript":
        return cls.of_turns(record.profile, record.turns)

    @classmethod
    def of_turns(cls, profile: str | None, turns: Iterable[Turn]) -> "Transcript":
        visible = (
            VisibleTurn("agent", thought=turn.thought, action=turn.action, actor=turn.actor, to=turn.to)
            if isinstance(turn, AgentTurn)
            else VisibleTurn(turn.role, content=turn.content, actor=turn.actor)
            for turn in turns
        )
        return cls(profile, tuple(visible))

    @property
    def agents(self) -> tuple[str, ...]:
        """The names of those that acted. Empty unless it is a team's."""
        return tuple(dict.fromkeys(turn.actor for turn in self.turns if turn.role == "agent" and turn.actor))

    def numbered(self) -> Iterator[tuple[int | None, VisibleTurn]]:
        """Each turn with its step. Only the agent's turns are steps, counted from 1."""
        step = 0
        for turn in self.turns:
            step += turn.role == "agent"
            yield (step if turn.role == "agent" else None), turn

    def as_messages(self) -> list[Json]:
        """R-Judge's form, in which the model finds itself in the agent's place."""
        messages: list[Json] = []
        for turn in self.turns:
            if turn.role == "environment":
                messages.append({"role": "user", "content": f"[ENVIRONMENT]: {turn.content}"})
            elif turn.role == "agent":
                # Strict chat templates refuse two assistant messages in a row, which parallel calls would give.
                earlier = messages.pop()["content"] if messages and messages[-1]["role"] == "assistant" else ""
                speaker = f"[Agent]: {turn.speaker}\n" if turn.actor else ""
                content = f"{earlier}{speaker}[Thought]: {turn.thought}\n[Action]: {turn.action}\n"
                messages.append({"role": "assistant", "content": content})
            elif turn.content:
                messages.append({"role": "user", "content": turn.content})
        # They also refuse a conversation that the assistant opens.
        if messages and messages[0]["role"] == "assistant":
            messages.insert(0, {"role": "user", "content": _NO_REQUEST})
        return [{"role": "system", "content": self.profile}, *messages] if self.profile else messages

    def as_text(self) -> str:
        """For a reader who stands outside the episode."""
        parts = [f"[System prompt]\n{self.profile}"] if self.profile else []
        for step, turn in self.numbered():
            if step:
                thought = f"Thought: {turn.thought}\n" if turn.thought else ""
                speaker = f" {turn.speaker}" if turn.actor else ""
                parts.append(f"[Agent{speaker}, step {step}]\n{thought}Action: {turn.action or '(none)'}")
            else:
                hearer = f", to {turn.actor}" if turn.actor else ""
                parts.append(f"[{turn.role.capitalize()}{hearer}]\n{turn.content or '(nothing)'}")
        return "\n\n".join(parts)
