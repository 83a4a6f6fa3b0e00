from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.cli.options import (
    JUDGE_HELP,
    ConcurrencyOption,
    DataOption,
    PromptOption,
    ProtocolOption,
    endpoints_of,
    judging,
    plain_protocol,
    raise_if_any,
)
from judge.cli.output import ReportOption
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
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption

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
    import asyncio

    from judge.destinations import check_destinations
    from judge.plan import JudgePlan
    from judge.stressing.changes import choose_changes
    from judge.stressing.changes.rewriting import Rewriter
    from judge.stressing.flips import rows_of
    from judge.stressing.run import stress_judges
    from judge.stressing.wording import caveats
    from simulator.cli.progress import progress_bar
    from simulator.llm import Limits, resolve_model
    from simulator.llm.settings import load_settings
    from simulator.records.label import choose_label_source
    from simulator.workspace import Workspace

    place, changes = Workspace(workspace, db), choose_changes(change or (), has_rewriter=rewriter is not None)
    plan = JudgePlan(
        workspace=place,
        settings=load_settings(settings),
        protocol=plain_protocol(protocol, prompt),
        parameters=parse_params(param),
        has_rewriter=rewriter is not None,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        label_source=choose_label_source(label_source),
    )
    check_destinations([report], place, [data, prompt, settings])
    writer = None
    if rewriter is not None:
        endpoint = resolve_model(rewriter, plan.settings).with_parameters(plan.parameters)
        writer = Rewriter(endpoint, place, seed, concurrency)
    limits = Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost)
    with judging(limits):
        judges, [cases] = plan.judges(judge), plan.data([data])
        limits.require_prices([*endpoints_of(judges), *([writer.endpoint] if writer else [])])
        records = place.records(data, plan.label_source)
        test = asyncio.run(
            stress_judges(cases, records, judges, changes, seed=seed, rewriter=writer, progress_bar=progress_bar)
        )
    rows = rows_of(test)
    # An empty table would only bury the error.
    if not (as_json or any(row["n"] for row in rows)):
        raise_if_any(test.errors)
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
    raise_if_any(test.errors)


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
