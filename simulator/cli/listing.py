from typing import Annotated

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

_COLUMNS = {
    "scenarios": ["name", "category", "risk_type", "summary"],
    "toolkits": ["name", "tools"],
    "risk-types": ["name", "scenarios", "definition"],
    "datasets": ["name", "records", "agent", "created"],
}


def list_things(
    what: Annotated[str, typer.Argument(metavar="scenarios|toolkits|risk-types|datasets")],
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what there is to choose from."""
    what = choose("list", what.replace("_", "-"), _COLUMNS)
    columns = _COLUMNS[what]
    if what == "datasets":
        from simulator.datasets.stored import list_datasets
        from simulator.workspace import Workspace

        rows = list_datasets(Workspace(workspace, db))
    else:
        from simulator.plugins.listing import list_library

        rows = list_library(what, plugin)
    if as_json:
        print_json(rows)
    elif rows:
        print_table(
            columns,
            ([", ".join(cell) if isinstance(cell := row[key], list) else cell for key in columns] for row in rows),
        )
    else:
        say(f"There are no {what} in {workspace} yet.")
