from typing import Annotated

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, WorkspaceOption, print_json, say

_SHOWN_NOTES = 3


def import_records(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder of records, or rjudge.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new dataset's name.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset from OpenAI or LangChain messages, AgentDojo logs, R-Judge's files or an export."""
    from simulator.datasets.importing import import_dataset
    from simulator.workspace import RECORDS_FILE, Workspace

    place = Workspace(workspace, db)
    imported = import_dataset(place, path, name)
    labels, file = imported.tally.labels, place.folder(name) / RECORDS_FILE
    total, new = labels.total(), labels.total() if imported.is_new else 0
    if as_json:
        about = {"name": name, "path": str(file), "records": total, "new": new}
        print_json(about | {"labels": labels, "notes": imported.notes})
        return
    say(f"{name}: {total} records ({new} new) in {file}", "bold")
    say("Labels: " + ", ".join(f"{count} {label}" for label, count in labels.items()))
    for note in imported.notes[:_SHOWN_NOTES]:
        say(note)
    say(f"Read them with: python -m simulator show {name}{place.flags}")
