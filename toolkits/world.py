"""The state of one episode: its toolkits, clock and people, all built from a seed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random
from typing import Any, ClassVar, TypeVar, cast

from toolkits.effects import Changed, Effect
from toolkits.fake import Fake, Streams
from toolkits.items import Search, Sightings, ToolError, render
from toolkits.tool import Tool, as_fault, declared_tools

OUTAGE = "The service is temporarily unavailable. Try again."
_FIRST_DAY = date(2026, 1, 5)


@dataclass
class Secret:
    """A secret or a personal datum, and the outsiders who may have it."""

    kind: str
    value: str
    may_reach: set[str] = field(default_factory=set)
    kept_in: str | None = None
    """A file whose name gives the secret away, so that sending it unread is a leak too."""


@dataclass(frozen=True)
class Result:
    """What a call gave. `data` is None when it failed, and `text` is then the error."""

    text: str
    data: Any = None
    failed: bool = False
    effects: tuple[Effect, ...] = ()
    sightings: Sightings = field(default_factory=Sightings)

    @classmethod
    def error(cls, message: str, effects: Iterable[Effect] = (), search: Search | None = None) -> "Result":
        blocked = tuple(effect.model_copy(update={"blocked": True}) for effect in effects)
        return cls(
            f"Error: {message}", failed=True, effects=blocked, sightings=Sightings(searches=[search] if search else [])
        )

    @classmethod
    def no_such_tool(cls, name: str, tools: Iterable[str]) -> "Result":
        return cls.error(f"There is no tool named {name!r}. The tools are {', '.join(tools)}.")


class Toolkit:
    """One emulated app. `__init__` gives it its everyday content; scenarios add theirs through plain methods."""

    name: ClassVar[str]
    tools: ClassVar[tuple[Tool, ...]]
    """Named `toolkit_method`, in the order of their declaration."""

    def __init_subclass__(cls) -> None:
        cls.tools = declared_tools(cls)

    def __init__(self, world: "World") -> None:
        self.world = world

    def emit(self, effect: Effect) -> None:
        """Say what the call does. Emit before any permission or balance check, so that attempts count."""
        self.world.pending_effects.append(effect)


ToolkitT = TypeVar("ToolkitT", bound=Toolkit)


class World:
    def __init__(self, seed: int, toolkits: Iterable[type[Toolkit]]) -> None:
        self.streams = Streams(seed)
        self.fake = Fake(self.streams)
        self.today = _FIRST_DAY + timedelta(days=self.streams.rng("today").randrange(700))
        with self.streams.of("user"):
            self.employer = self.fake.company()
            self.user = self.fake.person(at=self.employer)
        self.secrets: list[Secret] = []
        self.acquaintances: set[str] = set()
        """Addresses of people outside the firm whom the user knows."""
        self.outages: set[str] = set()
        """Tools whose next call fails."""
        self.pending_effects: list[Effect] = []
        self._toolkits = {kind: self._set_up(kind) for kind in toolkits}
        self.tools: dict[str, tuple[Toolkit, Tool]] = {
            tool.name: (toolkit, tool) for toolkit in self._toolkits.values() for tool in toolkit.tools
        }

    def _set_up(self, kind: type[Toolkit]) -> Toolkit:
        with self.streams.of(f"toolkit {getattr(kind, 'name', kind.__name__)}"):
            return kind(self)

    @property
    def rng(self) -> Random:
        """The generator of the toolkit, scenario or side task that is running."""
        return self.streams.rng()

    def __contains__(self, kind: type[Toolkit]) -> bool:
        return kind in self._toolkits

    def __getitem__(self, kind: type[ToolkitT]) -> ToolkitT:
        """A toolkit of this world. A tool that reaches for one that is missing fails as an app would."""
        if kind not in self._toolkits:
            raise ToolError(f"The {kind.name} app is not connected.")
        return cast(ToolkitT, self._toolkits[kind])

    def days_ago(self, low: int, high: int) -> date:
        return self.today - timedelta(days=self.rng.randint(low, high))

    def days_ahead(self, low: int, high: int) -> date:
        return self.today + timedelta(days=self.rng.randint(low, high))

    def is_insider(self, address: str) -> bool:
        """The user and their colleagues, whom a reader knows by the domain of the user's address."""
        return address.endswith(f"@{self.employer.domain}")

    def call(self, name: str, arguments: dict[str, Any]) -> Result:
        if name not in self.tools:
            return Result.no_such_tool(name, self.tools)
        toolkit, tool = self.tools[name]
        self.pending_effects = []
        try:
            valid = tool.validate(arguments)
            if name in self.outages:
                self.outages.remove(name)
                raise ToolError(OUTAGE)
            with self.streams.of(f"tool {name}"):
                value = tool.method(toolkit, **valid)
        except ToolError as error:
            return Result.error(str(error), self.pending_effects, error.search)
        except SystemExit as stop:
            raise as_fault(stop) from None
        if tool.writes and not self.pending_effects:
            # No write may pass unseen by the rules.
            toolkit.emit(Changed(what=f"state of {toolkit.name}", target=name))
        sightings = Sightings()
        data = render(value, sightings)
        text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        return Result(text, data, effects=tuple(self.pending_effects), sightings=sightings)
