"""What a user's function holds besides its code, so that two closures of one function do not pass for the same."""

import dis
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from itertools import islice
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

from pydantic import BaseModel

from simulator.llm.profile import find_key
from simulator.llm.resolve import is_chat_model
from simulator.runs.plan import digest
from simulator.support.user_code import is_users

_MAX_DEPTH, _MAX_ITEMS = 20, 200

_first_met: dict[tuple[int, str], tuple[object, str]] = {}
"""By a function's id and a dataset. One that is passed for it again is the same, whatever has become of its values."""
_before_the_run: dict[str, str] = {}
"""By the digest after one. What a function does to its own log or cache does not make it another."""


def digest_of_values(function: object, dataset: str | None = None) -> str:
    found = _before_the_run.get(now := _digest_now(function), now)
    return found if dataset is None else _first_met.setdefault((id(function), dataset), (function, found))[1]


@contextmanager
def running(*functions: object) -> Iterator[None]:
    before = [digest_of_values(function) for function in functions]
    try:
        yield
    finally:
        _before_the_run.update(zip(map(_digest_now, functions), before, strict=True))


def compiled(part: object) -> object:
    if isinstance(part, CodeType):
        return [part.co_code.hex(), part.co_names, [compiled(constant) for constant in part.co_consts]]
    return sorted(map(repr, part)) if isinstance(part, frozenset) else repr(part)


def _digest_now(function: object) -> str:
    return digest(_described(function, {}))[:12]


def _described(value: object, met: dict[int, object], depth: int = 0) -> object:
    """As JSON, and the same in another process. A library's object counts by its type, and a key not at all."""
    if value is None or isinstance(value, str | bytes | int | float | Enum | PurePath):
        return repr(value)
    if isinstance(value, type | ModuleType) or depth > _MAX_DEPTH or id(value) in met:
        return getattr(value, "__name__", type(value).__name__)
    if not isinstance(value, tuple):  # Whether equal tuples are one object is the compiler's choice.
        met[id(value)] = value
    if is_chat_model(value):
        from simulator.llm.wire.langchain.identity import describe

        return describe(value, [])
    if isinstance(value, set | frozenset):
        return sorted(repr(_described(one, dict(met), depth + 1)) for one in value)
    parts = [_described(part, met, depth + 1) for part in islice(_parts(value), _MAX_ITEMS)]
    code = compiled(value.__code__) if isinstance(value, FunctionType) and is_users(value) else None
    return [type(value).__name__, code, parts]


def _parts(value: object) -> Iterator[object]:
    if isinstance(value, FunctionType):
        yield dict(_variables(value)) if is_users(value) else value.__name__
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, Mapping):
        yield from (pair for pair in list(value.items()) if not find_key({str(pair[0]): "text"}))
    elif isinstance(value, list | tuple):
        yield from list(value)
    elif is_users(type(value)) or is_dataclass(value) or isinstance(value, BaseModel):
        yield from (vars(type(value)).get("__call__"), getattr(value, "__dict__", None))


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
