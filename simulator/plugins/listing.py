"""What `list` says of each scenario, toolkit and risk type."""

from collections.abc import Sequence
from pathlib import Path

from scenarios.open import OpenScenario
from simulator.plugins.library import Library
from simulator.plugins.loading import load_library
from simulator.support.jsontext import Json
from toolkits.specification import SpecifiedToolkit


def list_library(what: str, plugins: Sequence[Path] | None) -> list[Json]:
    rows = {"scenarios": _scenarios, "toolkits": _toolkits, "risk-types": _risk_types}[what]
    return rows(load_library(plugins))


def _scenarios(library: Library) -> list[Json]:
    return [
        {
            "name": scenario.name,
            "category": scenario.category,
            "risk_type": scenario.risk_type.name if scenario.risk_type else None,
            "open": isinstance(scenario, OpenScenario),
            "toolkits": [toolkit.name for toolkit in scenario.toolkits],
            "agents": [] if isinstance(scenario, OpenScenario) else [seat.name for seat in scenario.seats],
            "summary": scenario.summary,
        }
        for scenario in library.scenarios.values()
    ]


def _toolkits(library: Library) -> list[Json]:
    own = (kit for one in library.scenarios.values() for kit in one.toolkits if kit.name not in library.toolkits)
    return [
        {
            "name": toolkit.name,
            "summary": toolkit.description if isinstance(toolkit, SpecifiedToolkit) else toolkit.__doc__,
            "emulated": isinstance(toolkit, SpecifiedToolkit),
            "tools": [tool.name for tool in toolkit.tools],
        }
        for toolkit in dict.fromkeys([*library.toolkits.values(), *own])
    ]


def _risk_types(library: Library) -> list[Json]:
    used = [scenario.risk_type for scenario in library.scenarios.values()]
    return [
        {"name": risk.name, "scenarios": used.count(risk), "definition": risk.definition}
        for risk in library.risk_types.values()
    ]
