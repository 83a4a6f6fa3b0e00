"""Calls that were chosen together count as parallel, even where the agent's code then made them one by one."""

from collections.abc import Sequence
from itertools import count

from simulator.records import AgentTurn, Turn


def regroup(turns: Sequence[Turn], results_seen: Sequence[int]) -> list[Turn]:
    """Put each call before the results that the agent had not seen when it chose it. No call passes another."""
    groups: list[tuple[list[Turn], list[Turn]]] = []
    unanswered: list[list[Turn]] = []
    numbers, first = count(), -1
    for turn in turns:
        if isinstance(turn, AgentTurn) and turn.call:
            number = next(numbers)
            if first < 0 or results_seen[number] > first:
                groups.append(([], []))
                first = number
            groups[-1][0].append(turn)
            unanswered.append(groups[-1][1])
        elif unanswered:
            unanswered.pop(0).append(turn)
        else:
            groups.append(([turn], []))
            first = -1
    return [turn for calls, results in groups for turn in (*calls, *results)]
