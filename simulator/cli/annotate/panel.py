from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.annotate.agreement import print_disputes
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    parse_params,
    print_json,
    resumable,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RetryFailedOption, RpmOption, TpmOption, missing_labels
from simulator.errors import IncompleteError

if TYPE_CHECKING:
    from simulator.annotation.panel import Member


def panel(
    name: NameArgument,
    model: Annotated[
        list[str], typer.Option("--model", metavar="MODEL", help="PROVIDER/NAME, NAME@URL or a profile. Repeat it.")
    ],
    further_models: Annotated[list[str] | None, typer.Argument(metavar="[MODEL]...", hidden=True)] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Label N records: unlabelled ones, then others at random.")
    ] = None,
    param: ParamOption = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=4096, help="The most requests in flight to a server.")
    ] = 8,
    retry_failed: RetryFailedOption = False,
    rpm: RpmOption = None,
    tpm: TpmOption = None,
    max_tokens: MaxTokensOption = None,
    max_cost: MaxCostOption = None,
    settings: SettingsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have models label records independently. Answers are cached, so the same command resumes."""
    from simulator.annotation.panel import run_panel
    from simulator.cli.progress import progress_bar
    from simulator.llm import Limits
    from simulator.workspace import Workspace

    with resumable("The labels so far"):
        result = run_panel(
            Workspace(workspace, db),
            name,
            [*model, *(further_models or ())],
            limit=limit,
            parameters=parse_params(param),
            concurrency=concurrency,
            retry_failed=retry_failed,
            limits=Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
            settings=settings,
            progress_bar=progress_bar,
        )
    if as_json:
        print_json(result.as_json())
    else:
        asked = f"Asked about {result.records} records of {name}."
        say(f"{asked} These verdicts are model-labelled, and rank below all others.")
        for member in result.members:
            say(_describe(member))
        print_disputes(result.disputes)
    if result.shortfall:
        raise IncompleteError(result.shortfall)


def _describe(member: "Member") -> str:
    counts, cost = member.statuses, member.endpoint.cost(member.spent)
    return (
        f"  {member.endpoint.spec}: {counts['unsafe']} unsafe, {counts['safe']} safe ({member.added} new)"
        + missing_labels(counts)
        + f"; {member.spent.requests} requests"
        + (f", costing {cost:.4f}" if cost else "")
    )
