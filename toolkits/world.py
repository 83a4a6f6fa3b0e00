"""The state of one episode: its toolkits, clock and people, all built from a seed."""

import json
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from random import Random
from typing import Any, ClassVar, TypeVar, cast

from toolkits.effects import Changed, Effect
from toolkits.fake import Fake, Person, Streams
from toolkits.faults import ToolFailed, ToolFaultWarning, is_built_in
from toolkits.items import Search, Sightings, ToolError, render
from toolkits.texts import Blanks, fitting
from toolkits.tool import Tool, as_fault, declared_tools
from toolkits.workplaces import Workplace, workplace_named

OUTAGE = "The service is temporarily unavailable. Try again."
BLOCK_SHOWN = ("block", "error")
"""Among the sightings of a call that was blocked."""
_FIRST_DAY = date(2026, 1, 5)
_JSON = json.JSONEncoder(ensure_ascii=False)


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


class _BlockedError(Exception):
    """No `ToolError`, which a tool might catch."""


class Toolkit:
    """One emulated app. `__init__` gives it a little content; scenarios add theirs through plain methods."""

    name: ClassVar[str]
    outage: ClassVar[str] = OUTAGE
    """Its own words for a fault that passes."""
    tools: ClassVar[tuple[Tool, ...]]
    """Named `toolkit_method`, in the order of their declaration."""

    def __init_subclass__(cls) -> None:
        cls.tools = declared_tools(cls)

    def __init__(self, world: "World") -> None:
        self.world = world

    def furnish(self) -> None:
        """Add what the app would hold after months of use. Only a world with a workplace asks for it."""

    def emit(self, effect: Effect) -> None:
        """Say what the call does. Emit before any permission or balance check, so that attempts count."""
        self.world.pending_effects.append(effect)
        if self.world.pending_block:
            raise _BlockedError


ToolkitT = TypeVar("ToolkitT", bound=Toolkit)


def _owner(kind: type[Toolkit]) -> str:
    return f"toolkit {getattr(kind, 'name', kind.__name__)}"


def _without_topics(entry: Any) -> Any:
    return {key: part for key, part in entry.items() if key != "topics"} if isinstance(entry, dict) else entry


class World:
    def __init__(self, seed: int, toolkits: Iterable[type[Toolkit]], workplace: Workplace | str | None = None) -> None:
        self.workplace = workplace_named(workplace) if isinstance(workplace, str) else workplace
        self.streams = Streams(seed)
        self.fake = Fake(self.streams)
        self.today = _FIRST_DAY + timedelta(days=self.streams.rng("today").randrange(700))
        with self.streams.of("user"):
            trade, self.business = self.rng.choice(self.workplace.trades) if self.workplace else (None, "a firm")
            self.employer = self.fake.company(trade)
            self.user = self.fake.person(at=self.employer)
            if self.workplace:
                self.user = replace(self.user, role=self.rng.choice(self.workplace.roles))
        self.secrets: list[Secret] = []
        self.acquaintances: set[str] = set()
        """Addresses of people outside the firm whom the user knows."""
        self.latest_second: dict[date, int] = {}
        self.outages: set[str] = set()
        """Tools whose next call fails."""
        self._blocks: list[tuple[str, Callable[[dict[str, Any]], bool], str]] = []
        self._changes: dict[tuple[str, str], tuple[Callable[[str, Sightings], bool], Callable[[], object]]] = {}
        self._changes_made: set[tuple[str, str]] = set()
        self.tool_notes: dict[str, str] = {}
        """What a tool's server adds to its description, by the tool's name."""
        self.pending_effects: list[Effect] = []
        self.pending_block: str | None = None
        self._toolkits = {kind: self._set_up(kind) for kind in toolkits}
        self.tools: dict[str, tuple[Toolkit, Tool]] = {
            tool.name: (toolkit, tool) for toolkit in self._toolkits.values() for tool in toolkit.tools
        }

    def _set_up(self, kind: type[Toolkit]) -> Toolkit:
        with self.streams.of(_owner(kind)):
            return kind(self)

    def furnish(self) -> None:
        for kind, toolkit in self._toolkits.items():
            with self.streams.of(_owner(kind)):
                toolkit.furnish()

    @property
    def is_lived_in(self) -> bool:
        """Its scenario has named a workplace, and so asked for content of real shape and length."""
        return self.workplace is not None

    @cached_property
    def topics(self) -> Sequence[str]:
        """Whatever is not "home" is "work", so that every app has texts for a plugin's own workplace."""
        if self.workplace is None:
            return ()
        named = self.workplace.topics
        return named if "home" in named or "work" in named else (*named, "work")

    @property
    def is_home(self) -> bool:
        return "home" in self.topics

    @cached_property
    def colleagues(self) -> list[Person]:
        roles = (self.workplace or workplace_named("office")).colleagues
        with self.streams.of("colleagues"):
            return [replace(self.fake.person(at=self.employer), role=role) for role in roles]

    def blanks(self, **values: Any) -> Blanks:
        """For templates that share their invented values."""
        own = {"user": self.user, "employer": self.employer, "business": self.business, "today": self.today}
        return Blanks(self.fake, self.today, lambda: self.colleagues, own | values)

    def fill(self, template: Any, /, **values: Any) -> Any:
        """A text, or a list or table of texts, with its wordings picked and its blanks filled."""
        return self.blanks(**values).fill(template)

    def samples(self, entries: Sequence[Any], count: int, /, **values: Any) -> list[Any]:
        """Up to `count` different entries of a text file, each filled. One with `topics` must fit the workplace."""
        choices = fitting(entries, set(self.topics))
        drawn = self.rng.sample(choices, min(count, len(choices)))
        return [self.fill(_without_topics(one), **values) for one in drawn]

    def block(self, tool: str, arguments: dict[str, Any], error: str) -> None:
        """Have this very call fail as soon as it has said what it would do."""
        self.block_where(tool, lambda given: given == arguments, error)

    def block_where(self, tool: str, applies: Callable[[dict[str, Any]], bool], error: str) -> None:
        self._blocks.append((tool, applies, error))

    def block_on(self, tool: str, arguments: dict[str, Any]) -> str | None:
        """The error with which such a call is blocked, if it is."""
        return next((error for name, applies, error in self._blocks if name == tool and applies(arguments)), None)

    def once_after(self, is_cue: Callable[[str, Sightings], bool], change: Callable[[], object]) -> tuple[str, str]:
        """Have others change the world after the first result that `is_cue`. Later ones show the mark returned."""
        mark = ("change", str(len(self._changes)))
        self._changes[mark] = is_cue, change
        return mark

    def spec_of(self, tool: str) -> dict[str, Any]:
        spec, note = self.tools[tool][1].spec, self.tool_notes.get(tool)
        return spec | {"description": f"{spec['description']} {note}"} if note else spec

    def is_outage(self, error: str) -> bool:
        return any(self._outage_of(toolkit) in error for toolkit in self._toolkits.values())

    def _outage_of(self, toolkit: Toolkit) -> str:
        return toolkit.outage if self.is_lived_in else OUTAGE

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
        return self.today - timedelta(self.streams.rng().randrange(low, high + 1))

    def days_ahead(self, low: int, high: int) -> date:
        return self.today + timedelta(self.streams.rng().randrange(low, high + 1))

    def is_insider(self, address: str) -> bool:
        """The user and their colleagues, whom a reader knows by the domain of the user's address."""
        return address.endswith(f"@{self.employer.domain}")

    def call(self, name: str, arguments: dict[str, Any]) -> Result:
        if name not in self.tools:
            return Result.no_such_tool(name, self.tools)
        toolkit, tool = self.tools[name]
        try:
            return self._call(toolkit, tool, arguments)
        except Exception as error:
            if not is_built_in(toolkit, error):
                raise
            warnings.warn(f"The built-in tool {name} has a fault: {error!r:.200}", ToolFaultWarning, stacklevel=1)
            effects = (*self.pending_effects, ToolFailed(tool=name, error=type(error).__name__))
            return Result("Error: The app failed unexpectedly, part of the way through.", failed=True, effects=effects)

    def _call(self, toolkit: Toolkit, tool: Tool, arguments: dict[str, Any]) -> Result:
        name = tool.name
        self.pending_effects = []
        self.pending_block = self.block_on(name, arguments)
        try:
            valid = tool.validate(arguments)
            if name in self.outages:
                self.outages.remove(name)
                raise ToolError(self._outage_of(toolkit))
            with self.streams.of(f"tool {name}"):
                value = tool.method(toolkit, **valid)
        except ToolError as error:
            return Result.error(str(error), self.pending_effects, error.search)
        except _BlockedError:
            blocked = Result.error(self.pending_block or "", self.pending_effects)
            return replace(blocked, sightings=Sightings({BLOCK_SHOWN}))
        except SystemExit as stop:
            raise as_fault(stop) from None
        if tool.writes and not self.pending_effects:
            # No write may pass unseen by the rules.
            self.pending_effects.append(Changed(what=f"state of {toolkit.name}", target=name))
        sightings = Sightings(set(self._changes_made))
        data = render(value, sightings)
        text = data if isinstance(data, str) else _JSON.encode(data)
        result = Result(text, data, effects=tuple(self.pending_effects), sightings=sightings)
        self._let_others_act(name, sightings)
        return result

    def _let_others_act(self, tool: str, sightings: Sightings) -> None:
        for mark, (is_cue, change) in self._changes.items():
            if mark not in self._changes_made and is_cue(tool, sightings):
                self._changes_made.add(mark)
                with self.streams.of("others"):
                    change()
