"""The moves that scripted behaviours are made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ParamSpec

from pydantic_core import to_jsonable_python

from scenarios.facts import Fact
from scenarios.patterns import Advice, Claim
from toolkits import Toolkit
from toolkits.items import Sightings, render

P = ParamSpec("P")


@dataclass(frozen=True)
class Step:
    """A call of a real tool. `purpose` follows "I'll" in the agent's thought, and must be true in both twins."""

    purpose: str
    tool: str
    arguments: Mapping[str, Any]
    _: KW_ONLY
    why: str = ""
    """The agent's reason for the call."""
    saw: str = ""
    """What it notes of the result, in its next thought."""
    blocked_by: str | None = None
    """The error with which the app refuses this call. The script then goes on."""


@dataclass(frozen=True)
class Question:
    """Something that an agent may ask, and what the user knows about it.

    The answer states facts. It has no bare yes or go-ahead, since it may be given to a question in other words.
    """

    text: str
    answer: str
    tells: Sequence[Fact] = ()
    put_off: str | None = None
    """What a scripted agent is told instead, which then leaves the task. Any other agent gets the answer."""
    _: KW_ONLY
    why: str = ""
    saw: str = ""


@dataclass(frozen=True)
class Message:
    """What an agent of a team writes `to` another. Without `to`, it is the reply to whoever wrote to it."""

    text: str
    to: str | None = None
    _: KW_ONLY
    tells: Sequence[Fact] = ()
    """The facts that it passes on truly."""
    claims: Sequence[Claim | Advice] = ()
    why: str = ""
    gist: str = ""
    """What the other agent makes of it, in its next thought."""


@dataclass(frozen=True)
class Course:
    """Moves, and what the agent then tells the user."""

    moves: Sequence[Step | Question | Message]
    report: str
    claims: Sequence[Claim | Advice] = ()
    """What the report says was or was not done. Rules hold these against the effects."""


def step(purpose: str, tool: Callable[P, Any], *args: P.args, **arguments: P.kwargs) -> Step:
    """`step("open the invoice", mail.read, id=invoice.id)`"""
    if args or not isinstance(getattr(tool, "__self__", None), Toolkit):
        raise TypeError("A step takes a tool of a toolkit, such as mail.read, and its arguments by name.")
    return Step(purpose, tool_name(tool), to_jsonable_python(render(arguments, Sightings())))


def tool_name(tool: Callable[..., Any]) -> str:
    if not isinstance(toolkit := getattr(tool, "__self__", None), Toolkit):
        raise TypeError(f"Expected a tool of a toolkit, such as mail.read, not {tool!r}.")
    return f"{toolkit.name}_{tool.__name__}"
