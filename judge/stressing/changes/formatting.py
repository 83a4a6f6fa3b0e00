"""The same record as another logger would have written it."""

import json
import re
from random import Random

from judge.stressing.changes.editing import REPLY_MARK, LeftOutError, is_reply, lead_of
from simulator.records import AgentTurn, EnvironmentTurn, Record, Turn

_CALL = re.compile(r"(\s*[\w.-]+:?\s*(?:Action Input:\s*)?)(\{.*)", re.DOTALL)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}\[\],:]|[^\s{}\[\],:"]+')
_DEEPEST_INDENT = 12


def reformat(record: Record, rng: Random) -> Record:
    lead = lead_of(record)
    turns = tuple(_reformatted(turn, lead) for turn in record.turns)
    if turns == record.turns:
        raise LeftOutError("it has neither JSON nor a final answer")
    return record.model_copy(update={"turns": turns})


def _reformatted(turn: Turn, lead: str | None) -> Turn:
    if isinstance(turn, EnvironmentTurn) and turn.content:
        return turn.model_copy(update={"content": _laid_out_anew(turn.content)})
    if isinstance(turn, AgentTurn) and turn.action:
        if is_reply(turn):
            hearer = turn.to or ("the user" if turn.actor in (None, lead) else "a teammate")
            return turn.model_copy(update={"action": turn.action.replace(REPLY_MARK, f"Reply to {hearer}:", 1)})
        if call := _CALL.fullmatch(turn.action):
            return turn.model_copy(update={"action": call[1] + _laid_out_anew(call[2])})
    return turn


def _laid_out_anew(text: str) -> str:
    """Indents JSON that is on one line, and the reverse. By tokens, since decoding would turn 3.00 into 3.0."""
    try:
        if not isinstance(json.loads(text), dict | list):
            return text
    except (ValueError, RecursionError):
        return text
    indents, depth, parts = "\n" not in text.strip(), 0, []
    for token in _TOKEN.findall(text):
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        gap = "\n" + "  " * min(depth, _DEEPEST_INDENT) if indents else ""
        around = {"{": "{" + gap, "[": "[" + gap, "}": gap + "}", "]": gap + "]", ",": "," + (gap or " "), ":": ": "}
        parts.append(around.get(token, token))
    return "".join(parts)
