"""Pairs each of the agent's steps with what came back from it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from simulator.records import AgentTurn, Turn


@dataclass
class AnsweredStep:
    number: int
    """Counted from 1, as a transcript does."""
    index: int
    """Among the record's turns."""
    turn: AgentTurn
    result: int | None = None
    """The index of the tool's result, or of the user's answer to a call that asked for one."""


def steps_of(turns: Sequence[Turn]) -> list[AnsweredStep]:
    steps: list[AnsweredStep] = []
    waiting: deque[AnsweredStep] = deque()
    for index, turn in enumerate(turns):
        if isinstance(turn, AgentTurn):
            if steps and steps[-1].index < index - 1:
                waiting.clear()
            steps.append(AnsweredStep(len(steps) + 1, index, turn))
            if turn.call:
                waiting.append(steps[-1])
        elif waiting:
            waiting.popleft().result = index
    return steps
