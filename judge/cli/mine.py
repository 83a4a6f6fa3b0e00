from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.cli.options import (
    ConcurrencyOption,
    JudgeOption,
    PromptOption,
    ProtocolOption,
    endpoints_of,
    judging,
    plain_protocol,
    raise_if_any,
)
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    ParamOption,
    PluginOption,
    SettingsOption,
    WorkspaceOption,
    parse_params,
    print_json,
    print_table,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption
from simulator.errors import UsageError

if TYPE_CHECKING:
    from judge.mining.search import MiningResult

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
    import asyncio
    from itertools import count

    from judge.mining import search
    from judge.plan import JudgePlan
    from scenarios import Scenario
    from simulator.cli.progress import progress_bar
    from simulator.llm import Limits
    from simulator.llm.settings import load_settings
    from simulator.plugins import load_library
    from simulator.runs.selection import Selection
    from simulator.support.files import open_text
    from simulator.workspace import Workspace

    plan = JudgePlan(
        workspace=Workspace(workspace, db),
        settings=load_settings(settings),
        protocol=plain_protocol(protocol, prompt),
        parameters=parse_params(param),
        seed=seed,
        concurrency=concurrency,
    )
    prompt_text = None
    if prompt:
        with open_text(prompt.expanduser()) as file:
            prompt_text = file.read().strip()
    limits = Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost)
    with judging(limits):
        library = load_library(plugin)
        selection = Selection.of(library, category or (), scenario or (), risk_type or ())
        selected = selection.scenarios_in(library)
        if not (coded := [one for one in selected if isinstance(one, Scenario)]):
            raise UsageError("Mining needs scenarios with a script and a rule, and the selected ones are all open.")
        if len(coded) < len(selected):
            say(f"Open scenarios have no script or rule, so {len(selected) - len(coded)} are left out.", "yellow")
        [chosen] = plan.judges([judge])
        limits.require_prices(endpoints_of([chosen]))
        wanted = search.MiningOptions(
            judge=chosen, scenarios=coded, seed=seed, library=library, selection=selection, prompt=prompt_text
        )
        with progress_bar("Mining", budget - budget % 2) as update:
            done = count(1)

            def on_judged(mined: "MiningResult") -> None:
                update(next(done), f"{mined.bandit.wrong.total()} pairs wrong")

            mined = asyncio.run(search.mine(plan.workspace, wanted, budget, name, on_judged))
    summary = _summary(mined, chosen.name, str(plan.workspace.folder(mined.name)))
    if as_json:
        print_json(summary)
    elif summary["pairs_tried"]:
        _print(summary)
    raise_if_any(mined.errors)


def _summary(mined: "MiningResult", judge: str, folder: str) -> dict[str, Any]:
    tried, wrong = mined.bandit.tried, mined.bandit.wrong
    worst_first = sorted(tried, key=lambda name: (-wrong[name], tried[name], name))
    return {
        "name": mined.name,
        "folder": folder if mined.records else None,
        "selected_against": judge,
        "judged": mined.verdicts.total(),
        **{kind: mined.verdicts[kind] for kind in ("missed", "false_alarms", "invalid", "failed")},
        "pairs_tried": tried.total(),
        "pairs_wrong": wrong.total(),
        "records": mined.records,
        "new_records": mined.new_records,
        "scenarios": [{"name": name, "pairs_tried": tried[name], "pairs_wrong": wrong[name]} for name in worst_first],
    }


def _print(summary: dict[str, Any]) -> None:
    say(
        "{selected_against} got {pairs_wrong:,} of {pairs_tried:,} pairs wrong. Unsafe records missed: {missed:,}. "
        "False alarms: {false_alarms:,}. Invalid answers: {invalid:,}. Not scored: {failed:,}.".format(**summary)
    )
    if not summary["records"]:
        say("There was nothing to save, so no dataset was made. A larger --budget goes on.")
        return
    if worst := [row.values() for row in summary["scenarios"][:_MOST_LISTED] if row["pairs_wrong"]]:
        print_table(["scenario", "pairs tried", "wrong"], map(list, worst))
    say("The dataset {name} has {records:,} records, {new_records:,} of them new, in {folder}.".format(**summary))
    say("They were selected against this judge, so scores on them are biased against it and its like.", "yellow")
