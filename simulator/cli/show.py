from itertools import islice
from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DataArgument,
    DbOption,
    JsonOption,
    WorkspaceOption,
    err,
    print_json,
    say,
)
from simulator.errors import UsageError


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
    from simulator.workspace import Workspace

    records, more = Workspace(workspace, db).records(data), 0
    if record_id is None:
        chosen = list(islice(records, limit or None))
        more = sum(1 for _ in records)
    else:
        close = [record for record in records if record.id.startswith(record_id) or record.pair.startswith(record_id)]
        chosen = (
            [record for record in close if record.id == record_id]
            or [record for record in close if record.pair == record_id]
            or close
        )
        if not chosen:
            raise UsageError(f"{data} has no record or pair with the id {record_id!r}.")
        if len({record.pair for record in chosen}) > 1:
            raise UsageError(
                f"{len(chosen)} ids start with {record_id!r}, such as {chosen[0].id} and {chosen[-1].id}. "
                "Give more of it."
            )

    if as_json:
        dumped = [record.model_dump(mode="json") for record in chosen]
        print_json(dumped[0] if record_id and len(dumped) == 1 else dumped)
        return
    for record in chosen:
        print_transcript(record)
    if more or not chosen:
        say(f"{len(chosen)} of {len(chosen) + more} records. Give an ID, or --limit N, for others.", console=err)
