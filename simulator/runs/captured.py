"""What a user's function holds besides its code, so that two closures of one function do not pass for the same."""

import dis
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

from pydantic import BaseModel

from simulator.llm.profile import find_key
from simulator.llm.resolve import is_chat_model
from simulator.support.user_code import is_users

_MAX_DEPTH, _MAX_ITEMS = 6, 200

_first_seen: dict[int, tuple[object, object]] = {}
"""A list or an object may be the function's log or cache, so it goes by what it held when it was first met."""


def compiled(part: object) -> object:
    if isinstance(part, CodeType):
        return [part.co_code.hex(), part.co_names, [compiled(constant) for constant in part.co_consts]]
    return sorted(map(repr, part)) if isinstance(part, frozenset) else repr(part)


def captured(value: object, depth: int = 0) -> object:
    """As JSON, and the same in another process. A library's object counts by its type, and a key not at all."""
    if value is None or isinstance(value, str | bytes | int | float | Enum | PurePath):
        return repr(value)
    if isinstance(value, type | ModuleType) or depth > _MAX_DEPTH:
        return getattr(value, "__name__", type(value).__name__)
    inner = partial(captured, depth=depth + 1)
    if isinstance(value, FunctionType):
        own = [compiled(value.__code__), _contents(dict(_variables(value)), depth + 1)] if is_users(value) else []
        return [value.__name__, *own]
    if isinstance(value, MethodType):
        return [inner(value.__func__), inner(value.__self__)]
    if isinstance(value, partial):
        return [inner(value.func), inner(value.args), inner(value.keywords)]
    if isinstance(value, tuple):
        return list(map(inner, value[:_MAX_ITEMS]))
    if id(value) not in _first_seen:
        _first_seen[id(value)] = value, None  # It may hold itself.
        _first_seen[id(value)] = value, _contents(value, depth + 1)
    return _first_seen[id(value)][1]


def _contents(value: object, depth: int) -> object:
    inner = partial(captured, depth=depth)
    if is_chat_model(value):
        from simulator.llm.wire.langchain.identity import describe

        return describe(value, [])
    if isinstance(value, Mapping):
        items = ((name, item) for name, item in list(value.items())[:_MAX_ITEMS] if not find_key({str(name): "text"}))
        return [[inner(name), inner(item)] for name, item in items]
    if isinstance(value, list):
        return list(map(inner, value[:_MAX_ITEMS]))
    if isinstance(value, set | frozenset):
        return sorted(repr(inner(item)) for item in value)
    if is_users(kind := type(value)) or is_dataclass(value) or isinstance(value, BaseModel):
        call = inner(vars(kind).get("__call__"))
        return [kind.__name__, call, _contents(getattr(value, "__dict__", {}), depth)]
    return kind.__name__


def _variables(function: FunctionType) -> Iterator[tuple[str, object]]:
    """Its defaults and those of its closure, less any that it assigns to, such as a counter."""
    yield from {"defaults": function.__defaults__, **(function.__kwdefaults__ or {})}.items()
    assigned = set(_assigned(function.__code__))
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is still empty.
            if name not in assigned:
                yield name, cell.cell_contents


def _assigned(code: CodeType) -> Iterator[str]:
    yield from (one.argval for one in dis.get_instructions(code) if one.opname == "STORE_DEREF")
    for constant in code.co_consts:
        yield from _assigned(constant) if isinstance(constant, CodeType) else ()
