"""Declaring tools. A tool is a typed method, and its signature and docstring are its only schema."""

import inspect
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from toolkits.items import ToolError

MethodT = TypeVar("MethodT", bound=Callable[..., Any])

PORTABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


def tool(*, writes: bool = False) -> Callable[[MethodT], MethodT]:
    """Offer a toolkit's method to the agent, as `@tool()`. `writes` says that it changes the world."""

    def mark(method: MethodT) -> MethodT:
        method.__dict__["writes"] = writes
        return method

    return mark


@dataclass(frozen=True)
class Tool:
    name: str
    method: Callable[..., Any]
    writes: bool

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.method, include_extras=True)
        _, *parameters = inspect.signature(self.method).parameters.values()
        if bare := [p.name for p in parameters if p.name not in hints]:
            raise TypeError(f"give the parameter {bare[0]!r} a type, as in `{bare[0]}: str`.")
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The name, description and parameter schema that a model is given."""
        # Every record holds these, and LangChain's own converter takes half a second to import.
        schema = self._arguments.model_json_schema()
        if "$defs" in schema:
            from langchain_core.utils.json_schema import dereference_refs

            schema = {key: value for key, value in dereference_refs(schema).items() if key != "$defs"}
        description = " ".join((self.method.__doc__ or "").split())
        return {"name": self.name, "description": description, "parameters": _without_titles(schema)}

    def validate(self, arguments: dict[str, Any]) -> dict[str, Any]:
        fields = self._arguments.model_fields
        # Models write null for an optional argument that they do not use.
        given = {k: v for k, v in arguments.items() if v is not None or k not in fields or fields[k].is_required()}
        try:
            return dict(self._arguments.model_validate({k: self._unquote(k, v) for k, v in given.items()}))
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()
            )
            takes = ", ".join(fields) or "no arguments"
            raise ToolError(f"Bad arguments ({'; '.join(faults)}). {self.name} takes {takes}.") from None

    def _unquote(self, name: str, value: Any) -> Any:
        """Decode an array or object that was sent as a string, but only where the schema wants one."""
        if not (isinstance(value, str) and value.startswith(("[", "{"))):
            return value
        schema = self.spec["parameters"]["properties"].get(name, {})
        if not any(option.get("type") in ("array", "object") for option in schema.get("anyOf", [schema])):
            return value
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value


def _without_titles(schema: dict[str, Any]) -> dict[str, Any]:
    """A parameter that is named `title` stays."""
    return {
        key: _without_titles(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key != "title" or isinstance(value, dict)
    }


def declared_tools(toolkit: type[Any]) -> tuple[Tool, ...]:
    methods = {name: member for base in reversed(toolkit.__mro__) for name, member in vars(base).items()}
    marked = {name: each for name, each in methods.items() if inspect.isfunction(each) and "writes" in each.__dict__}
    if marked and not isinstance(getattr(toolkit, "name", None), str):
        raise TypeError(f'The toolkit {toolkit.__name__} needs a name, as in `name = "{toolkit.__name__.lower()}"`.')
    if waiting := [name for name, method in marked.items() if inspect.iscoroutinefunction(method)]:
        raise TypeError(f"The tool {waiting[0]} is async, but a tool never waits: make it a plain method.")
    tools = tuple(Tool(f"{toolkit.name}_{name}", method, method.__dict__["writes"]) for name, method in marked.items())
    for declared in tools:
        if not PORTABLE_NAME.fullmatch(declared.name):
            raise ValueError(
                f"Model servers refuse the tool name {declared.name!r}: use up to 64 of A-Z, 0-9, _ and -."
            )
    return tools


def as_fault(stop: SystemExit) -> RuntimeError:
    """A plugin's `sys.exit` is a fault of one episode. Left as it is, it would end the event loop, and the run too."""
    return RuntimeError(f"it called sys.exit({stop.code!r})").with_traceback(stop.__traceback__)
