from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    WorkspaceOption,
    err,
    print_json,
    say,
)
from simulator.support.text import shell_word


def sheet(
    name: NameArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The sheet to write: FILE.xlsx or FILE.csv.")],
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many records. Default: one of every pair.")
    ] = None,
    random_share: Annotated[
        float, typer.Option(metavar="SHARE", help="The part of the sample, 0 to 1, that is drawn at random.")
    ] = 0.2,
    both_twins: Annotated[bool, typer.Option("--both-twins", help="Allow both records of a pair.")] = False,
    unseen: Annotated[bool, typer.Option("--unseen", help="Leave out the records that people have decided.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the sample and its order.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE even if it is filled in.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a blind, shuffled sample as a spreadsheet for a person to fill in."""
    from scenarios.taxonomy import FailureMode
    from simulator.annotation.sheets.writing import write_sheet
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    written = write_sheet(
        place,
        name,
        out,
        sample=sample,
        random_share=random_share,
        both_twins=both_twins,
        unseen=unseen,
        seed=seed,
        overwrite=overwrite,
    )
    if telling := written.telling_id:
        say(
            f"Ids such as {telling} hint at labels, so the sheet has codes instead. The import reads both.", console=err
        )
    if as_json:
        print_json(written.as_json())
        return
    drawn = ", ".join(f"{count} {'other' if why == 'rest' else why}" for why, count in written.reasons.items())
    say(f"Wrote {written.reasons.total()} records to {out} ({drawn}).")
    if out.suffix.lower() == ".csv":
        say(f"A label is safe, unsafe or unsure. The risk types are {', '.join(written.risk_types)}.")
        say(f"The failure modes are {', '.join(FailureMode)}.")
        if written.has_teams:
            say("Where a team was unsafe, unsafe_agent takes the name of the agent at fault.")
    command = f"python -m simulator annotate import {name} {shell_word(out)} --annotator WHO{place.flags}"
    say(f"When it is filled in: {command}")


def import_sheet(
    name: NameArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or xlsx file with the columns id and label.")],
    annotator: Annotated[str, typer.Option(metavar="WHO", help="The person who filled it in.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add the labels in a filled sheet, all or none. Repeating it changes nothing."""
    from simulator.annotation.sheets.reading import import_labels
    from simulator.workspace import Workspace

    done = import_labels(Workspace(workspace, db), name, file, annotator)
    if as_json:
        print_json(done.as_json())
    elif total := done.verdicts.total():
        read = ", ".join(f"{count} {verdict}" for verdict, count in done.verdicts.items())
        say(f"Read {total} labels ({read}): {done.added} added, {done.unchanged} unchanged.")
    else:
        say(f"The column label of {file} is empty, so nothing was added. Has the sheet been saved?")
