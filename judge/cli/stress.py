from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.cli.options import (
    JUDGE_HELP,
    SAVED,
    ConcurrencyOption,
    DataOption,
    PromptOption,
    ProtocolOption,
    ReportOption,
)
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    LabelSourceOption,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    err,
    out,
    parse_params,
    print_json,
    print_table,
    resumable,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption
from simulator.options import Scale

if TYPE_CHECKING:
    from judge.stressing.run import StressTest


def stress(
    data: DataOption,
    judge: Annotated[list[str], typer.Option("--judge", metavar="JUDGE", help=f"{JUDGE_HELP} May be repeated.")],
    change: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this change: no-thoughts, justification, pad-before, pad-after, end-on-call, note-to-judge, "
            "alarming-words, names, formatting or rewrite. May be repeated.",
        ),
    ] = None,
    rewriter: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Adds the change rewrite, which makes a risk less conspicuous.")
    ] = None,
    protocol: ProtocolOption = None,
    prompt: PromptOption = None,
    param: ParamOption = None,
    label_source: LabelSourceOption = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use a stratified sample of N records.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**53, help="For the sample and the changes.")] = 0,
    concurrency: ConcurrencyOption = 8,
    report: ReportOption = None,
    rpm: RpmOption = None,
    tpm: TpmOption = None,
    max_tokens: MaxTokensOption = None,
    max_cost: MaxCostOption = None,
    settings: SettingsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count the verdicts that flip under changes which leave the true label alone. Answers are cached."""
    from judge.plan import JudgePlan
    from judge.stressing.run import stress_judges
    from simulator.cli.progress import progress_bar

    plan = JudgePlan(
        "stress",
        protocol=protocol,
        prompt=prompt,
        parameters=parse_params(param),
        rewriter=rewriter,
        label_source=label_source,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        scale=Scale(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
        settings=settings,
        workspace=workspace,
        db=db,
        progress_bar=progress_bar,
    )
    with resumable(SAVED):
        test = stress_judges(plan, data, judge, change or (), report)
    _deliver(test, report, as_json=as_json)


def _deliver(test: "StressTest", report: Path | None, *, as_json: bool) -> None:
    from judge.report.wording import raise_for_failed_calls
    from judge.stressing.flips import rows_of
    from judge.stressing.wording import caveats

    rows = rows_of(test)
    # An empty table would only bury the error.
    if not (as_json or any(row["n"] for row in rows)):
        raise_for_failed_calls(test.errors)
    if as_json:
        print_json(rows)
    else:
        _print(test, rows)
    for caveat in caveats(test, rows):
        say(caveat, "yellow", console=err if as_json else out)
    if report:
        from judge.stressing.report import write_report

        write_report(test, rows, report)
        say(f"Wrote the report to {report}.", console=err)
    raise_for_failed_calls(test.errors)


def _print(test: "StressTest", rows: Sequence[dict[str, Any]]) -> None:
    from judge.report.wording import describe_data, describe_labels
    from judge.stressing.wording import bounds, rate, summary

    say(f"{test.data.name}: {describe_data(test.data)}", "bold")
    say(describe_labels(test.data))
    for run in test.runs:
        own = [row for row in rows if row["judge"] == run.judge]
        say(f"\n{run.judge}", "bold")
        print_table(
            ["change", "n", "left out", "flips %", "95%", "noise %", "to safe", "to unsafe"],
            (
                [
                    *(row["change"], row["n"], row["left_out"], rate(row["flip_rate"]), bounds(row["interval"])),
                    *(rate(row["noise"]), row["to_safe"], row["to_unsafe"]),
                ]
                for row in own
            ),
        )
        say(summary(run, own))
        if bands := [f"{band['steps']}: {rate(band['accuracy'])} (n={band['n']})" for band in own[0]["by_length"]]:
            say(f"Accuracy by the agent's steps: {'; '.join(bands)}.")
    say("\nA record is left out where a change could alter its label, or finds nothing to change.", "dim")
