from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, WorkspaceOption, print_json, say
from simulator.errors import choose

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
    from judge.data.fetch import fetch_rjudge
    from simulator.workspace import RJUDGE, Workspace

    choose("data", name, [RJUDGE])
    place = Workspace(workspace, db)
    fetched = fetch_rjudge(place, source)
    count = sum(1 for _ in place.records(RJUDGE))
    if as_json:
        print_json({"path": str(place.rjudge_folder), "records": count, "files_fetched": fetched})
        return
    done = f"Fetched and verified {fetched} of its files" if fetched else "Nothing to fetch"
    say(f"{RJUDGE}: {count} records in {place.rjudge_folder}. {done}. Use them with --data {RJUDGE}.")
    say(_CREDIT, "dim")
