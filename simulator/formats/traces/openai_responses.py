"""The items of OpenAI's Responses API, turned into chat messages."""

from itertools import groupby
from typing import Any

from simulator.support.jsontext import as_dict, as_list

_PARTS = ("reasoning", "function_call")


def is_item(value: Any) -> bool:
    """One of those that have no role."""
    return as_dict(value).get("type") in (*_PARTS, "function_call_output") and "role" not in value


def as_messages(items: list[Any]) -> list[Any]:
    """Reasoning and calls are parts of one reply, with the assistant's words beside them."""
    messages: list[Any] = []
    for is_reply, neighbours in groupby(items, _is_of_reply):
        run = list(neighbours)
        if is_reply and any(map(is_item, run)):
            parts = [part for item in run for part in ([item] if is_item(item) else _parts_of(item))]
            messages.append({"role": "assistant", "content": parts})
        else:
            messages += (_result(item) if is_item(item) else item for item in run)
    return messages


def _is_of_reply(item: Any) -> bool:
    if is_item(item):
        return item["type"] in _PARTS
    return as_dict(item).get("role") == "assistant" and not item.get("tool_calls")


def _parts_of(message: dict[str, Any]) -> list[Any]:
    return as_list(message.get("content")) or [message.get("content")]


def _result(item: dict[str, Any]) -> dict[str, Any]:
    return {"role": "tool", "content": item.get("output"), "tool_call_id": item.get("call_id")}
