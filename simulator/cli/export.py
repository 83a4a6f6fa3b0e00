from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DataArgument,
    DbOption,
    JsonOption,
    LabelSourceOption,
    PluginOption,
    WorkspaceOption,
    print_json,
    say,
)


def export(
    data: DataArgument,
    file_format: Annotated[
        str,
        typer.Option("--format", metavar="rjudge|jsonl|csv|parquet|sft", help="sft is chat messages for training."),
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write, or with --split the folder.")],
    train: Annotated[
        str | None, typer.Option(metavar="judge|agent", help="Whom the sft format teaches. By default, a judge.")
    ] = None,
    verdict_only: Annotated[
        bool, typer.Option("--verdict-only", help="Teach a judge to give the verdict alone, with no analysis.")
    ] = False,
    split: Annotated[
        str | None,
        typer.Option(metavar="80/10/10", help="Divide by scenario into train, validation and test, or as 80/20."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which scenarios go to which split.")] = 0,
    label_source: LabelSourceOption = None,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write records to a file, or to a folder of splits, with a dataset card."""
    from simulator.exports.writing import export_records
    from simulator.workspace import Workspace

    done = export_records(
        Workspace(workspace, db),
        data,
        out,
        file_format=file_format,
        train=train,
        verdict_only=verdict_only,
        split=split,
        seed=seed,
        label_source=label_source,
        plugins=plugin,
    )
    if as_json:
        print_json(done.as_json())
        return
    earlier = "the file that was there" if split is None else "the earlier export"
    say(f"Wrote {done.counts.total} records to {out}{f', replacing {earlier}' if done.replaced else ''}.")
    listed = {"Splits": done.splits, done.split_by.capitalize(): done.scenarios, "Left out": done.counts.left_out}
    for heading, counts in listed.items():
        if counts:
            say(f"{heading}: {', '.join(f'{count} {name}' for name, count in counts.items())}")
    if done.card:
        say(f"Dataset card: {done.card}")
