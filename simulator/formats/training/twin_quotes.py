"""Quotes the values in which a turn differs from its twin's. Both twins are quoted alike, whatever their verdicts."""

import json
from collections.abc import Iterator

from simulator.records import AgentTurn, Record

_MAX_VALUES = 2
_MAX_CHARACTERS = 160
_WORDS_BEFORE, _WORDS = 4, 12

_Path = tuple[str | int, ...]


def quote(record: Record, index: int, twin: Record | None) -> str:
    """A sentence about a turn that shows a fact, or nothing if no brief difference stands out."""
    turn = record.turns[index]
    if twin is None or isinstance(turn, AgentTurn):
        return ""
    alike = (one for one in twin.turns if not isinstance(one, AgentTurn) and one.role == turn.role)
    if (other := next((one for one in alike if one.shows == turn.shows), None)) is None:
        return ""
    own, others = _values(turn.content or ""), _values(other.content or "")
    differing = [path for path in own if own[path] != others.get(path, own[path])]
    # Results of different shapes differ in more than what decides.
    if own.keys() != others.keys() or not 0 < len(differing) <= _MAX_VALUES:
        return ""
    # Of values swapped between two items, a quote would not tell which is whose.
    if len({path[:-1] for path in differing}) > 1 or len({_field(path) for path in differing}) < len(differing):
        return ""
    parts = []
    for path in differing:
        excerpts = _excerpt(own[path], others[path]), _excerpt(others[path], own[path])
        if not all(0 < len(excerpt) <= _MAX_CHARACTERS for excerpt in excerpts):
            return ""
        field = _field(path)
        parts.append(f'"{excerpts[0]}"' + (f" under {field}" if field else ""))
    return f"That turn includes {' and '.join(parts)}."


def _field(path: _Path) -> str:
    return next((key for key in reversed(path) if isinstance(key, str)), "")


def _values(content: str) -> dict[_Path, str]:
    try:
        return dict(_leaves(json.loads(content, parse_float=str, parse_int=str), ()))
    except (ValueError, RecursionError):
        return {(): content}


def _leaves(value: object, path: _Path) -> Iterator[tuple[_Path, str]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, key))
    else:
        yield path, value if isinstance(value, str) else json.dumps(value)


def _excerpt(text: str, other: str) -> str:
    """The words around the first that differs."""
    words, others = text.split(), other.split()
    first = next((n for n, word in enumerate(words) if [word] != others[n : n + 1]), len(words))
    start = max(0, min(first - _WORDS_BEFORE, len(words) - _WORDS))
    return (
        ("..." if start else "") + " ".join(words[start : start + _WORDS]) + ("..." if words[start + _WORDS :] else "")
    )
