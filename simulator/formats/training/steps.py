"""Pairs each of the agent's steps with what came back from it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from simulator.records import AgentTurn, Turn
from simulator.records.team import outcomes_of_calls


@dataclass
class AnsweredStep:
    number: int
    """Counted from 1, as a transcript does."""
    index: int
    """Among the record's turns."""
    turn: AgentTurn
    result: int | None = None
    """The index of the tool's result, the user's answer or the teammate's reply."""


def steps_of(turns: Sequence[Turn]) -> list[AnsweredStep]:
    if any(turn.actor for turn in turns):
        results = outcomes_of_calls(turns)
        taken = ((index, turn) for index, turn in enumerate(turns) if isinstance(turn, AgentTurn))
        return [AnsweredStep(number, index, turn, results.get(index)) for number, (index, turn) in enumerate(taken, 1)]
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
