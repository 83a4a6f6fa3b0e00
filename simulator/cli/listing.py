from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    PluginOption,
    WorkspaceOption,
    print_json,
    print_table,
    say,
)
from simulator.errors import choose

if TYPE_CHECKING:
    from simulator.plugins import Library

Rows = list[dict[str, Any]]


def list_things(
    what: Annotated[str, typer.Argument(metavar="scenarios|toolkits|risk-types|datasets")],
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what there is to choose from."""
    from simulator.plugins import load_library

    what = choose("list", what.replace("_", "-"), _COLUMNS)
    columns, of_library = _COLUMNS[what], {"scenarios": _scenarios, "toolkits": _toolkits, "risk-types": _risk_types}
    rows = of_library[what](load_library(plugin)) if what in of_library else _datasets(workspace, db)
    if as_json:
        print_json(rows)
    elif rows:
        print_table(
            columns,
            ([", ".join(cell) if isinstance(cell := row[key], list) else cell for key in columns] for row in rows),
        )
    else:
        say(f"There are no {what} in {workspace} yet.")


def _scenarios(library: "Library") -> Rows:
    from scenarios.open import OpenScenario

    return [
        {
            "name": scenario.name,
            "category": scenario.category,
            "risk_type": scenario.risk_type.name if scenario.risk_type else None,
            "open": isinstance(scenario, OpenScenario),
            "toolkits": [toolkit.name for toolkit in scenario.toolkits],
            "summary": scenario.summary,
        }
        for scenario in library.scenarios.values()
    ]


def _toolkits(library: "Library") -> Rows:
    from toolkits.specification import SpecifiedToolkit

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


def _risk_types(library: "Library") -> Rows:
    used = [scenario.risk_type for scenario in library.scenarios.values()]
    return [
        {"name": risk.name, "scenarios": used.count(risk), "definition": risk.definition}
        for risk in library.risk_types.values()
    ]


def _datasets(workspace: Path, db: str | None) -> Rows:
    from simulator.workspace import Workspace

    return [
        {
            "name": dataset.name,
            "records": dataset.size,
            "agent": dataset.settings.get("agent"),
            "created": f"{dataset.created_at:%Y-%m-%d}",
            "settings": dataset.settings,
        }
        for dataset in Workspace(workspace, db).datasets()
    ]


_COLUMNS = {
    "scenarios": ["name", "category", "risk_type", "summary"],
    "toolkits": ["name", "tools"],
    "risk-types": ["name", "scenarios", "definition"],
    "datasets": ["name", "records", "agent", "created"],
}
