"""The commands `show`, `import` and `refresh`."""

from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DataArgument,
    DbOption,
    JsonOption,
    NameArgument,
    WorkspaceOption,
    err,
    print_json,
    say,
)

_SHOWN_NOTES = 3


def show(
    data: DataArgument,
    record_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A record's id, a pair's id, or the start of one.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many records to show when no ID is given; 0 shows all.")] = 2,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print records as transcripts, with the unsafe step and its warning marked."""
    from simulator.cli.transcript import print_transcript
    from simulator.datasets.stored import find_records
    from simulator.workspace import Workspace

    found = find_records(Workspace(workspace, db), data, record_id, limit)
    if as_json:
        print_json(found.as_json())
        return
    for record in found.records:
        print_transcript(record)
    shown, more = len(found.records), found.beyond_limit
    if more or not shown:
        say(f"{shown} of {shown + more} records. Give an ID, or --limit N, for others.", console=err)


def import_records(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder of records, or rjudge.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new dataset's name.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset from OpenAI or LangChain messages, AgentDojo logs, R-Judge's files or an export."""
    from simulator.datasets.importing import import_dataset
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    imported = import_dataset(place, path, name)
    if as_json:
        print_json(imported.as_json())
        return
    say(f"{name}: {imported.labels.total()} records ({imported.new} new) in {imported.path}", "bold")
    say("Labels: " + ", ".join(f"{count} {label}" for label, count in imported.labels.items()))
    for note in imported.notes[:_SHOWN_NOTES]:
        say(note)
    say(f"Read them with: python -m simulator show {name}{place.flags}")


def refresh(
    name: NameArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Write a dataset's records.jsonl and manifest.json again from the store, with the latest labels."""
    from simulator.datasets.stored import refresh_files
    from simulator.workspace import Workspace

    written = refresh_files(Workspace(workspace, db), name)
    if as_json:
        print_json(written)
    else:
        say(f"Wrote {written['records']} records to {written['path']}.")
