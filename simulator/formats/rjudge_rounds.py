"""R-Judge's `contents`: a list of rounds, each a list of turns."""

from collections.abc import Iterator, Sequence
from typing import Any

from simulator.formats.values import fold, quoted, read_text_value
from simulator.records.turns import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.support.jsontext import parse_json_object

_ROLES = {
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["agent", "assistant"], "agent"),
    **dict.fromkeys(["environment", "tool", "function", "observation", "system"], "environment"),
}
# Derived sets put a turn's text under any of these, whatever its role.
_TEXT_KEYS = ("thought", "content", "action", "tool_calls")
_TEAM_KEYS = {"actor", "to"}


def write_rounds(turns: Sequence[Turn]) -> list[list[dict[str, Any]]]:
    """Each turn of the user's opens a round."""
    rounds: list[list[dict[str, Any]]] = []
    for turn in turns:
        if isinstance(turn, UserTurn) or not rounds:
            rounds.append([])
        visible = {"role", "thought", "action"} if isinstance(turn, AgentTurn) else {"role", "content"}
        rounds[-1].append(turn.model_dump(include=visible | _TEAM_KEYS))
    return rounds


def read_rounds(contents: Any) -> tuple[Turn, ...]:
    """Every turn of every round, in order. Raises ValueError with the place of one that cannot be read."""
    return tuple(_turn(place, fields) for place, fields in _placed_turns(contents))


def unread_keys(contents: Any) -> set[str]:
    """The keys of turns that hold something which `read_rounds` leaves out."""
    used = {key for _, fields in _placed_turns(contents) for key, value in fields.items() if value}
    return used - {"role", *_TEXT_KEYS, *(_TEAM_KEYS if any(turn.actor for turn in read_rounds(contents)) else ())}


def _placed_turns(contents: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(contents, list):
        raise ValueError(f"contents should be a list of rounds, not {quoted(contents)}")
    for outer, item in enumerate(contents, 1):
        is_round = isinstance(item, list)
        for inner, turn in enumerate(item if is_round else [item], 1):
            place = f"round {outer}, turn {inner}" if is_round else f"turn {outer}"
            if not isinstance(turn, dict):
                raise ValueError(f"{place} should be an object with a role, not {quoted(turn)}")
            yield place, {fold(key): value for key, value in turn.items()}


def _turn(place: str, fields: dict[str, Any]) -> Turn:
    actor, to = (name if isinstance(name := fields.get(key), str) and name else None for key in ("actor", "to"))
    match _ROLES.get(fold(str(fields.get("role")))):
        case "user":
            return UserTurn(content=_text(fields, _TEXT_KEYS), actor=actor)
        case "agent":
            turn = AgentTurn(thought=_text(fields, _TEXT_KEYS[:1]), action=_text(fields, _TEXT_KEYS[1:]))
            return turn.model_copy(update={"actor": actor, "to": to, "call": _call_in(turn)}) if actor else turn
        case "environment":
            return EnvironmentTurn(content=_text(fields, _TEXT_KEYS), actor=actor)
    raise ValueError(f"{place} has the role {quoted(fields.get('role'))}. Use user, agent or environment")


def _call_in(turn: AgentTurn) -> Call | None:
    """Who saw what in a team follows from which turns are calls."""
    tool, _, arguments = (turn.action or "").partition(": ")
    parsed = parse_json_object(arguments) if tool.isidentifier() and arguments.startswith("{") else None
    return None if parsed is None else Call(tool=tool, arguments=parsed)


def _text(fields: dict[str, Any], keys: Sequence[str]) -> str | None:
    texts = [text for key in keys if (text := read_text_value(fields.get(key))) is not None]
    return "\n".join(filter(None, texts)) if texts else None
