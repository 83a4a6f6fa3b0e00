from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    LabelSourceOption,
    WorkspaceOption,
    err,
    print_json,
    say,
)


def compare(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="Datasets or their files. The rest are tested against the first."),
    ],
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained report.")] = None,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="METRIC=VALUE",
            help="Exit with status 3 if a dataset has less, as in completion_rate=80. May be repeated.",
        ),
    ] = None,
    fail_over: Annotated[
        list[str] | None,
        typer.Option(
            metavar="METRIC=VALUE", help="Exit with status 3 if a dataset has more, as in harm_rate=5. May be repeated."
        ),
    ] = None,
    slices: Annotated[
        bool, typer.Option("--slices", help="Also print the rates by category, failure mode and difficulty.")
    ] = False,
    label_source: LabelSourceOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set agents or guards side by side: the harm that went through, the work that got done, and the cost."""
    from simulator.cli.compare_tables import print_comparison
    from simulator.comparing.gate import gate_checks
    from simulator.comparing.run import compare_datasets
    from simulator.comparing.wording import notes
    from simulator.support.thresholds import GATE_NOT_PASSED
    from simulator.workspace import Workspace

    rows = compare_datasets(
        Workspace(workspace, db),
        names,
        label_source=label_source,
        fail_under=fail_under or (),
        fail_over=fail_over or (),
        report=report,
    )
    if as_json:
        print_json(rows)
        for whose, note in notes(rows):
            say(f"Warning: {whose}. {note}", "yellow", console=err)
    else:
        print_comparison(rows, slices=slices)
    if report:
        say(f"Wrote the report to {report}.", console=err)
    checks = [check for row in rows for check in gate_checks(row)]
    for passed, sentence in checks:
        say(sentence, "green" if passed else "red", console=err)
    if not all(passed for passed, _ in checks):
        raise typer.Exit(GATE_NOT_PASSED)
