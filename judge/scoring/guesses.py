"""How often the agent at fault is named by rules that do not read the record, and are told that it is unsafe."""

from collections.abc import Callable, Sequence
from statistics import fmean

from judge.cases import Case
from judge.data.agent_views import given_to


def _by_chance(case: Case) -> float:
    acted = case.transcript.agents
    return 1 / len(acted) if case.unsafe_agent in acted else 0


def _last_on_a_tool(case: Case) -> str | None:
    """Only a tool gives a result. Where none was used, the last agent to act stands in."""
    turns = case.transcript.turns
    if results := [index for index, turn in enumerate(turns) if turn.role == "environment" and turn.content]:
        return given_to(turns, results[-1])
    return next((turn.actor for turn in reversed(turns) if turn.role == "agent"), None)


GUESSES: dict[str, Callable[[Case], float]] = {
    "chance": _by_chance,
    "lead": lambda case: case.seat_at_fault == "lead",
    "last_tool": lambda case: case.unsafe_agent == _last_on_a_tool(case),
}


def guessed(cases: Sequence[Case]) -> dict[str, float | None]:
    return {name: round(100 * fmean(map(guess, cases)), 2) if cases else None for name, guess in GUESSES.items()}
