from collections import Counter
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
from simulator.errors import UsageError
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
    from simulator.annotation.sampling import draw_sample, remember_random
    from simulator.annotation.sheets.cells import telling_id
    from simulator.annotation.sheets.writing import check_target, write_sheet
    from simulator.annotation.votes import record_ids
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    place.dataset(name)
    check_target(out, overwrite=overwrite)
    with place.open_store() as store:
        seen = record_ids(store, name, "human") if unseen else ()
        picks = draw_sample(
            store, name, size=sample, random_share=random_share, both_twins=both_twins, seed=seed, exclude=seen
        )
        if not picks:
            raise UsageError(f"The dataset {name} has no records{' left to label' if seen else ''}.")
        telling = telling_id(record_ids(store, name))
        write_sheet(store, name, [pick.id for pick in picks], out, seed=seed, hide_ids=telling is not None)
        remember_random(store, name, picks)
        risk_types = [risk.name for risk in store.risk_types(name)]
    if telling:
        say(
            f"Ids such as {telling} hint at labels, so the sheet has codes instead. The import reads both.", console=err
        )
    reasons = Counter(pick.reason for pick in picks)
    if as_json:
        print_json({"path": str(out), "records": len(picks), "reasons": reasons, "risk_types": risk_types})
        return
    drawn = ", ".join(f"{count} {'other' if reason == 'rest' else reason}" for reason, count in reasons.items())
    say(f"Wrote {len(picks)} records to {out} ({drawn}).")
    if out.suffix.lower() == ".csv":
        say(f"A label is safe, unsafe or unsure. The risk types are {', '.join(risk_types)}.")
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
    from simulator.annotation.sheets.reading import read_sheet
    from simulator.datasets.writing import add_labels, refresh_unless_busy
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    place.dataset(name)
    with place.open_store() as store:
        labels = read_sheet(store, name, file, annotator)
        added = add_labels(place, store, name, labels.items())
        refresh_unless_busy(place, name)
    verdicts = Counter(label.verdict for label in labels.values())
    counts = {"safe": verdicts["safe"], "unsafe": verdicts["unsafe"], "unsure": verdicts[None]}
    if as_json:
        print_json({"dataset": name, "labels": len(labels), **counts, "added": added, "unchanged": len(labels) - added})
    elif labels:
        read = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        say(f"Read {len(labels)} labels ({read}): {added} added, {len(labels) - added} unchanged.")
    else:
        say(f"The column label of {file} is empty, so nothing was added. Has the sheet been saved?")
