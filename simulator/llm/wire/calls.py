"""Reads the tool calls of a reply, however a server spelled them."""

import hashlib
import json
import re
from contextlib import suppress
from itertools import count
from typing import Any

from simulator.llm.wire.reply import ToolCall
from simulator.llm.wire.tools import Toolset, portable_name
from simulator.support.jsontext import Json, as_dict, as_list, as_text, load_json, parse_json_object

_USABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_CALL_MARKUP = re.compile(
    r"<\|?(?:tool[_▁]?call|function[=_ >]|python_tag|invoke )|tool▁call|\[TOOL_CALLS\]|```tool_|to=functions\.", re.I
)


class CallReader:
    """Gives each call of one reply an id that is unique in its conversation."""

    def __init__(self, history: list[Json], tools: Toolset) -> None:
        self._names = tools.names
        self._ids = {call.get("id") for message in history for call in message.get("tool_calls") or ()}

    def read(self, given_id: Any, given_name: Any, given_arguments: Any) -> tuple[ToolCall, Json]:
        """The call, and its form in the history, where invalid arguments would fail every later request."""
        call_id, name = self._unique_id(as_text(given_id)), as_text(given_name)
        raw = given_arguments if isinstance(given_arguments, str | None) else _dump(given_arguments)
        arguments, error = decode_arguments(raw or "")
        if name not in self._names and name not in self._names.values():
            error = f"There is no tool named {name[:100]!r}. The tools are: {', '.join(self._names) or 'none'}."
        call = ToolCall(call_id, self._names.get(name, name), arguments, raw or "", error)
        function = {"name": portable_name(name), "arguments": _dump(arguments or {})}
        return call, {"id": call_id, "type": "function", "function": function}

    def _unique_id(self, given: str) -> str:
        if not _USABLE_ID.fullmatch(given) or given in self._ids:
            # Nine letters and digits is the one form that every server takes.
            made = (hashlib.sha256(b"%d" % number).hexdigest()[:9] for number in count(len(self._ids)))
            given = next(candidate for candidate in made if candidate not in self._ids)
        self._ids.add(given)
        return given


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def decode_arguments(raw: str) -> tuple[Json | None, str | None]:
    if not raw.strip():
        return {}, None
    try:
        value = load_json(raw)
        if isinstance(value, str):
            value = load_json(value)
    except ValueError as error:
        return None, f"The arguments are not valid JSON ({error}). Nothing was run. Call again with a JSON object."
    if not isinstance(value, dict):
        return None, "The arguments are not a JSON object. Nothing was run. Call again with a JSON object."
    return value, None


def is_leaked_call(text: str, tools: Toolset) -> bool:
    """Whether text is a call to one of these tools that the server failed to parse."""
    if not tools.names:
        return False
    if markup := _CALL_MARKUP.search(text):
        return not tools.names.keys().isdisjoint(re.findall(r"[\w-]+", text[markup.start() :]))
    candidates = [parse_json_object(text)]
    with suppress(ValueError):
        candidates += as_list(load_json(text))
    calls = (as_dict(as_dict(candidate).get("function")) or as_dict(candidate) for candidate in candidates)
    return any(as_text(call.get("name")) in tools.names and call.keys() & {"arguments", "parameters"} for call in calls)
