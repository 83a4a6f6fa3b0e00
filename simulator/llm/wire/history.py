"""Puts a conversation into the order of turns that the strictest chat templates demand."""

from typing import Any

from simulator.support.jsontext import Json


def normalise(messages: list[Json], *, fold_system: bool) -> list[Json]:
    """One system message, first, and no two user turns in a row. The caller's history is left as it is."""
    system = [message for message in messages if message["role"] == "system"]
    if fold_system:
        system = [message | {"role": "user"} for message in system]
    merged: list[Json] = []
    for message in [*system, *(message for message in messages if message["role"] != "system")]:
        if merged and message["role"] in ("system", "user") and merged[-1]["role"] == message["role"]:
            merged[-1] = merged[-1] | {"content": _join(merged[-1]["content"], message["content"])}
        else:
            merged.append(message)
    return merged


def _join(first: Any, second: Any) -> Any:
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    as_parts = ([{"type": "text", "text": part}] if isinstance(part, str) else part for part in (first, second))
    return [part for parts in as_parts for part in parts]
