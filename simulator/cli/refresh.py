from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, NameArgument, WorkspaceOption, print_json, say


def refresh(
    name: NameArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Write a dataset's records.jsonl and manifest.json again from the store, with the latest labels."""
    from simulator.datasets import writing
    from simulator.workspace import RECORDS_FILE, Workspace

    place = Workspace(workspace, db)
    tally = writing.refresh(place, name)
    path = place.folder(name) / RECORDS_FILE
    if as_json:
        print_json({"path": str(path), **tally.as_json()})
    else:
        say(f"Wrote {tally.labels.total()} records to {path}.")
