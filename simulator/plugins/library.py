"""All that a run can choose from, with each name used once."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from scenarios import RiskType, Scenario
from scenarios.catalogue import built_in_scenarios
from scenarios.open import OpenScenario
from scenarios.taxonomy import RISK_TYPES
from simulator.errors import UsageError, unknown_choice
from simulator.formats.values import fold
from simulator.records.turns import ASK_USER
from toolkits.catalogue import built_in_toolkits
from toolkits.specification import AnyToolkit
from toolkits.texts import TextError

AnyScenario = Scenario | OpenScenario
T = TypeVar("T")

_BUILT_IN = "the built-in library"
_RESERVED_TOOLS = (ASK_USER, "final_answer")


@dataclass
class Library:
    scenarios: dict[str, AnyScenario] = field(default_factory=dict)
    """In the order in which they take turns."""
    toolkits: dict[str, AnyToolkit] = field(default_factory=dict)
    risk_types: dict[str, RiskType] = field(default_factory=dict)
    paths: tuple[Path, ...] = ()
    """What the user gave as --plugin."""
    from_paths: list[str] = field(default_factory=list)
    """The names of the scenarios that those hold."""
    files: list[Path] = field(default_factory=list)
    """Every file that loading those has read."""
    code: dict[str, tuple[Path, ...]] = field(default_factory=dict)
    """For each coded scenario of a plugin, the Python and text files of that plugin."""
    _homes: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def built_in(cls) -> "Library":
        return cls(
            scenarios={scenario.name: scenario for scenario in built_in_scenarios()},
            toolkits={toolkit.name: toolkit for toolkit in built_in_toolkits()},
            risk_types={risk.name: risk for risk in RISK_TYPES},
        )

    def add_risk_type(self, risk_type: RiskType, place: str) -> None:
        self._add("risk type", self.risk_types, risk_type.name, risk_type, place)

    def add_toolkit(self, toolkit: AnyToolkit, place: str) -> None:
        self._add("toolkit", self.toolkits, toolkit.name, toolkit, place)

    def add_scenario(self, scenario: AnyScenario, place: str) -> bool:
        """Whether it is new. Adding the same one again, as a file does by importing it, is no clash."""
        names = Counter([*_RESERVED_TOOLS, *(tool.name for toolkit in scenario.toolkits for tool in toolkit.tools)])
        if twice := [name for name, count in names.items() if count > 1]:
            raise UsageError(
                f"{place}: the agent in {scenario.name} would have two tools named {twice[0]}. Rename one."
            )
        if isinstance(scenario, Scenario):
            try:
                scenario.variants()
            except TextError as error:
                raise UsageError(str(error)) from None
        if scenario.risk_type:
            self.add_risk_type(scenario.risk_type, place)
        return self._add("scenario", self.scenarios, scenario.name, scenario, place)

    def refuse_toolkit_name(self, name: str, place: str) -> None:
        """For a toolkit that belongs to one scenario, and so is not added."""
        if name in self.toolkits:
            raise self._clash("toolkit", name, place)

    def _add(self, kind: str, shelf: dict[str, T], name: str, thing: T, place: str) -> bool:
        if name in shelf:
            if shelf[name] != thing:
                raise self._clash(kind, name, place)
            return False
        shelf[name], self._homes[kind, name] = thing, place
        return True

    def _clash(self, kind: str, name: str, place: str) -> UsageError:
        home = self._homes.get((kind, name), _BUILT_IN)
        return UsageError(f"{place}: the name {name!r} is taken by another {kind}, from {home}. Rename one of them.")


def look_up(kind: str, given: str, shelf: Mapping[str, T]) -> T:
    """By its exact name, or else as a person might type that."""
    if given in shelf:
        return shelf[given]
    for name, thing in shelf.items():
        if fold(name) == fold(given):
            return thing
    raise unknown_choice(kind, given, shelf)
