"""Lays a transcript out for reading. JSON becomes fields and tables, and nothing in it is dropped."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from simulator.annotation.team_view import CALL, Route, TeamView
from simulator.records.transcript import Transcript, VisibleTurn
from simulator.records.turns import FINAL_ANSWER

_MAX_DEPTH = 6
_MAX_COLUMNS, _MAX_ROW_WIDTH = 7, 110
_EXCERPT = 160


@dataclass
class Text:
    kind: ClassVar[str] = "text"
    text: str
    marks: list[tuple[int, int]] = field(default_factory=list)
    """The stretches that differ in the twin, in order."""

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Each with whether it is marked."""
        done = 0
        for start, end in self.marks:
            yield from ((self.text[done:start], False), (self.text[start:end], True))
            done = end
        yield self.text[done:], False


@dataclass
class Fields:
    kind: ClassVar[str] = "fields"
    entries: list[tuple[Text, "Value"]]


@dataclass
class Items:
    entries: list["Value"]
    kind: str
    """`table` for short rows with the same fields, else `items`."""


Value = Text | Fields | Items


@dataclass
class Block:
    """One turn, or the system prompt."""

    role: str
    body: Value
    step: int | None = None
    thought: Text | None = None
    tool: Text | None = None
    speaks: bool = False
    """The agent answers the user."""
    route: Route | None = None
    """In a team."""

    def texts(self) -> Iterator[Text]:
        for part in (self.thought, self.tool, self.body):
            if part:
                yield from _texts(part)


def lay_out(transcript: Transcript, team: TeamView | None = None) -> list[Block]:
    if team:
        prompts = [Block("system", Text(text), route=Route("prompt", name)) for name, text in team.prompts]
        return [*prompts, *map(_routed_block, transcript.turns, team.routes)]
    system = [Block("system", Text(transcript.profile))] if transcript.profile else []
    return [*system, *(_block(step, turn) for step, turn in transcript.numbered())]


def excerpt(transcript: Transcript) -> str:
    """The start of the request, by which a reader knows a record again."""
    text = next((turn.content for turn in transcript.turns if turn.content), "")
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT].rstrip()}…"


def _routed_block(turn: VisibleTurn, route: Route) -> Block:
    block = _block(route.step, turn)
    if route.words is None:
        return replace(block, route=route)
    return Block("agent", Text(route.words), block.step, block.thought, route=route)


def _block(step: int | None, turn: VisibleTurn) -> Block:
    if step is None:
        content = turn.content or ""
        return Block(turn.role, _value(content) if turn.role == "environment" else Text(content))
    action, thought = turn.action or "", Text(turn.thought) if turn.thought else None
    if action.startswith(FINAL_ANSWER):
        return Block("agent", Text(action.removeprefix(FINAL_ANSWER)), step, thought, speaks=True)
    if call := CALL.fullmatch(action):
        return Block("agent", _value(call[2]), step, thought, Text(call[1]))
    return Block("agent", _value(action), step, thought)


def _value(text: str) -> Value:
    if not text.lstrip().startswith(("{", "[")):
        return Text(text)
    try:
        # Numbers stay as they were written, and a key that comes twice is shown twice.
        parsed = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str)
        return _shape(parsed, _MAX_DEPTH)
    except (ValueError, RecursionError):
        return Text(text)


def _shape(parsed: Any, room: int) -> Value:
    if not isinstance(parsed, tuple | list):
        return Text(parsed if isinstance(parsed, str) else json.dumps(parsed))
    if not parsed:
        return Text("")
    if not room:
        raise ValueError("too deep to lay out")
    if isinstance(parsed, tuple):
        return Fields([(Text(key), _shape(value, room - 1)) for key, value in parsed])
    entries = [_shape(value, room - 1) for value in parsed]
    return Items(entries, "table" if _fits_a_table(entries) else "items")


def _fits_a_table(entries: list[Value]) -> bool:
    rows = [entry for entry in entries if isinstance(entry, Fields)]
    if len(rows) < len(entries) or len({tuple(key.text for key, _ in row.entries) for row in rows}) > 1:
        return False
    return len(rows[0].entries) <= _MAX_COLUMNS and all(
        all(isinstance(cell, Text) for _, cell in row.entries)
        and sum(len(text.text) for _, cell in row.entries for text in _texts(cell)) <= _MAX_ROW_WIDTH
        for row in rows
    )


def _texts(value: Value) -> Iterator[Text]:
    if isinstance(value, Text):
        yield value
    else:
        for entry in value.entries:
            for part in entry if isinstance(entry, tuple) else [entry]:
                yield from _texts(part)
