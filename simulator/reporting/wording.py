"""Words that the reports and the terminal's tables share."""

from simulator.records.transcript import VisibleTurn
from simulator.support.jsontext import Json

NO_VALUE = "-"
SIGNIFICANCE = 0.05


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def speaker(turn: VisibleTurn) -> str:
    if turn.role == "agent":
        return f"Agent {turn.speaker}" if turn.actor else "Agent"
    return turn.role.capitalize() + (f", to {turn.actor}" if turn.actor else "")


def p_value(test: Json) -> str:
    if test["p_value"] is None:
        return NO_VALUE
    return "<0.001" if test["p_value"] < 0.001 else f"{test['p_value']:.3f}"


def evidence(test: Json) -> str:
    p = p_value(test)
    return f"{test['difference']:+.1f} points, p {p.replace('<', '< ') if p.startswith('<') else f'= {p}'}"
