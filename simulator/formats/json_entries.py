"""Parts a JSON file into entries, each of which should be one record."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simulator.errors import UsageError
from simulator.formats import json_stream
from simulator.formats.json_stream import Located, read_values
from simulator.formats.traces import conversation, is_message, is_trace
from simulator.formats.values import fold
from simulator.records.record import Record

_OUR_KEYS = {*Record.model_fields, *Record.model_computed_fields, "contents", "goal", "risk_description", "messages"}


def json_entries(path: Path) -> Iterator[Located]:
    for item in _with_messages_gathered(path):
        yield from [Located(entry, item.line) for entry in _wrapped(item.value)] or [item]


def as_entry(value: Any) -> dict[str, Any]:
    """An object with our spelling of its keys. A bare list of messages counts as one."""
    if isinstance(value, list) and any(map(is_message, value[:1])):
        return {"messages": value}
    if not isinstance(value, dict):
        return {}
    return {
        fold(key) if key not in _OUR_KEYS and fold(key) in _OUR_KEYS and fold(key) not in value else key: field
        for key, field in value.items()
    }


def _is_record(value: Any) -> bool:
    entry = as_entry(value)
    return "contents" in entry or "turns" in entry or is_trace(entry)


def _wrapped(value: Any) -> list[Any]:
    """The entries inside a wrapper such as {"version": 1, "data": [...]}."""
    fields = value.values() if isinstance(value, dict) and not _is_record(value) else ()
    return [entry for field in fields if isinstance(field, list) and any(map(_is_record, field)) for entry in field]


def _with_messages_gathered(path: Path) -> Iterator[Located]:
    """An array of messages is one conversation, and so is a file with a message on each line."""
    held: list[Located] = []
    size, limit = 0, json_stream.MAX_RECORD_CHARACTERS
    for item in read_values(path):
        if held and (item.array != held[0].array or _is_record(item.value)):
            yield Located({"messages": [message.value for message in held]}, held[0].line)
            held, size = [], 0
        if not held and (not is_message(item.value) or _is_record(item.value)):
            yield item
            continue
        held.append(item)
        if (size := size + item.size) > limit or len(held) > conversation.MAX_MESSAGES:
            most = f"{limit:,} characters" if size > limit else f"{conversation.MAX_MESSAGES:,} messages"
            raise UsageError(f"{path}, line {held[0].line}: a conversation can have at most {most}.")
    if held:
        yield Located({"messages": [message.value for message in held]}, held[0].line)
