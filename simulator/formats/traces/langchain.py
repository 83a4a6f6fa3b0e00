"""A LangChain message as `messages_to_dict`, `dumpd` or `model_dump` writes it.

It is read as plain data: LangChain's own `load` would build whichever class the file names.
"""

from typing import Any

from simulator.formats.traces.content import read_content
from simulator.formats.traces.conversation import Message, objects_in, sent_call
from simulator.formats.traces.openai_chat import openai_calls, read_role
from simulator.support.jsontext import as_dict, as_list, as_text

_KINDS = {"system", "human", "ai", "tool", "function", "chat"}


def is_langchain_message(fields: dict[str, Any]) -> bool:
    kind, inner = _unwrapped(fields)
    return kind in _KINDS and not inner.keys().isdisjoint({"content", "tool_calls"})


def read_langchain_message(dump: dict[str, Any]) -> list[Message]:
    kind, fields = _unwrapped(dump)
    role = read_role(fields.get("role") if kind == "chat" else kind)
    from_provider = as_dict(fields.get("additional_kwargs"))
    calls = [
        sent_call(call.get("name"), call.get("args"), call.get("id"))
        for key in ("tool_calls", "invalid_tool_calls")
        for call in objects_in(fields.get(key), key)
    ]
    return read_content(fields.get("content"), from_provider).as_messages(
        role,
        calls or openai_calls(from_provider),
        answers=fields.get("tool_call_id"),
        failed=fields.get("status") == "error",
    )


def _unwrapped(dump: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The kind of message, and its fields."""
    name, fields = dump.get("type"), as_dict(dump.get("data")) or dump
    if name == "constructor":
        fields = as_dict(dump.get("kwargs"))
        name = fields.get("type") or next(reversed(as_list(dump.get("id"))), None)
    return as_text(name).lower().removesuffix("chunk").removesuffix("message"), fields
