from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, WorkspaceOption, print_json, say

_CREDIT = "R-Judge is by Yuan et al. (2024). Its authors' site gives the licence as CC BY-NC-SA 4.0."


def fetch(
    name: Annotated[str, typer.Argument(metavar="rjudge", help="The data to fetch.")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Take the files from a local copy, with no download.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Download the original R-Judge records into the workspace, and verify them."""
    from judge.data.fetch import fetch_data
    from simulator.workspace import RJUDGE, Workspace

    found = fetch_data(Workspace.at(workspace, db), name, source)
    if as_json:
        print_json(found)
        return
    done = f"Fetched and verified {files} of its files" if (files := found["files_fetched"]) else "Nothing to fetch"
    say(f"{RJUDGE}: {found['records']} records in {found['path']}. {done}. Use them with --data {RJUDGE}.")
    say(_CREDIT, "dim")
