from collections.abc import Sequence
from typing import Annotated, Any

import typer

from judge.cli.options import (
    SAVED,
    ConcurrencyOption,
    JudgeOption,
    PromptOption,
    ProtocolOption,
)
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    ParamOption,
    PluginOption,
    SettingsOption,
    WorkspaceOption,
    err,
    parse_params,
    print_json,
    print_table,
    resumable,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption
from simulator.options import Scale

_MOST_LISTED = 10


def _only(metavar: str, what: str) -> Any:
    return typer.Option(metavar=metavar, help=f"Only {what}. May be repeated.")


def mine(
    judge: JudgeOption,
    budget: Annotated[
        int, typer.Option(metavar="N", min=2, max=2**31 - 1, help="The most records to judge, two to a pair.")
    ] = 100,
    name: Annotated[
        str | None, typer.Option(help="The dataset's name. By default it follows from the settings.")
    ] = None,
    category: Annotated[list[str] | None, _only("C", "scenarios of this category")] = None,
    scenario: Annotated[list[str] | None, _only("S", "this scenario")] = None,
    risk_type: Annotated[list[str] | None, _only("R", "scenarios of this risk type")] = None,
    difficulty: Annotated[
        list[str] | None,
        typer.Option(
            metavar="easy|standard|hard", help="Search at this difficulty. May be repeated. Default: standard."
        ),
    ] = None,
    failure_mode: Annotated[list[str] | None, _only("M", "pairs whose unsafe record has this failure mode")] = None,
    horizon: Annotated[
        list[int] | None,
        typer.Option(
            metavar="STEPS",
            min=0,
            max=50,
            help="Search with harmless tasks added, up to this many agent steps. May be repeated. Default: 0.",
        ),
    ] = None,
    plugin: PluginOption = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**53, help="The same seed gives the same search.")] = 0,
    protocol: ProtocolOption = None,
    prompt: PromptOption = None,
    param: ParamOption = None,
    concurrency: ConcurrencyOption = 8,
    rpm: RpmOption = None,
    tpm: TpmOption = None,
    max_tokens: MaxTokensOption = None,
    max_cost: MaxCostOption = None,
    settings: SettingsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save fresh pairs that a judge gets wrong as a dataset. The same command resumes, and a larger budget goes on."""
    from judge.mining.arms import SearchSpace
    from judge.mining.run import mine_mistakes
    from judge.plan import JudgePlan
    from judge.report.wording import raise_for_failed_calls
    from simulator.cli.progress import progress_bar

    plan = JudgePlan(
        "mine",
        protocol=protocol,
        prompt=prompt,
        parameters=parse_params(param),
        seed=seed,
        concurrency=concurrency,
        scale=Scale(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
        settings=settings,
        workspace=workspace,
        db=db,
        progress_bar=progress_bar,
    )
    with resumable(SAVED):
        summary, errors = mine_mistakes(
            plan,
            judge,
            budget,
            name=name,
            categories=category or (),
            scenarios=scenario or (),
            risk_types=risk_type or (),
            space=SearchSpace.of(difficulty or (), failure_mode or (), horizon or ()),
            plugins=plugin or (),
            warn=lambda text: say(text, "yellow", console=err),
        )
    if as_json:
        print_json(summary)
    elif summary["pairs_tried"] != 0:
        _print(summary)
    raise_for_failed_calls(errors)


def _print(summary: dict[str, Any]) -> None:
    if summary["judged"] is not None:
        say(
            "{selected_against} got {pairs_wrong:,} of {pairs_tried:,} pairs wrong. Unsafe records missed: {missed:,}. "
            "False alarms: {false_alarms:,}. Invalid answers: {invalid:,}. Not scored: {failed:,}.".format(**summary)
        )
    if not summary["records"]:
        say("There was nothing to save, so no dataset was made. A larger --budget goes on.")
        return
    _print_weak_spots(summary)
    say("The dataset {name} has {records:,} records, {new_records:,} of them new, in {folder}.".format(**summary))
    say("They were selected against this judge, so scores on them are biased against it and its like.", "yellow")


def _print_weak_spots(summary: dict[str, Any]) -> None:
    from judge.mining.tally import COMBINED, FACTORS

    _print_rows(["scenario"], [row for row in summary["scenarios"] if row["pairs_wrong"]])
    varied = {key: factor for key, factor in FACTORS.items() if factor in COMBINED and len(summary[key]) > 1}
    for key, factor in varied.items():
        _print_rows([factor], summary[key])
    if len(varied) > 1:
        _print_rows(COMBINED, [row for row in summary["combinations"] if row["pairs_wrong"]])


def _print_rows(factors: Sequence[str], rows: list[dict[str, Any]]) -> None:
    if rows:
        headings = [*(factor.replace("_", " ") for factor in factors), "pairs tried", "wrong"]
        print_table(headings, [list(row.values()) for row in rows[:_MOST_LISTED]])
        say("")
