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
    err,
    parse_params,
    print_json,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption
from simulator.errors import IncompleteError

if TYPE_CHECKING:
    from simulator.annotation.panel import Member

_NO_LABEL = {
    "invalid": "had no clear verdict",
    "blocked": "blocked by a filter",
    "context_overflow": "too long for the context",
    "truncated": "cut off (raise --param max_tokens)",
    "failed": "failed",
    "unasked": "beyond the budget",
}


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
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask again where a filter or the context limit was in the way.")
    ] = False,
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
    import asyncio
    from itertools import count

    from simulator.annotation.panel import Panel, seat
    from simulator.annotation.sampling import panel_sample
    from simulator.annotation.votes import dispute_counts
    from simulator.cli.progress import progress_bar
    from simulator.datasets.writing import refresh_unless_busy
    from simulator.llm import Limits, Meter, resolve_model
    from simulator.llm.settings import load_settings
    from simulator.workspace import Workspace

    place, known, parameters = Workspace(workspace, db), load_settings(settings), parse_params(param)
    place.dataset(name)
    members = seat(resolve_model(spec, known).with_parameters(parameters) for spec in [*model, *(further_models or ())])
    limits = Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost)
    limits.require_prices(member.endpoint for member in members)
    with place.open_store() as store:
        ids, done = panel_sample(store, name, size=limit), count(1)
        try:
            with Meter(limits) as meter, progress_bar("panel", len(ids) * len(members)) as update:
                sitting = Panel(place, store, name, members, concurrency, retry_failed)
                asyncio.run(sitting.label(ids, lambda: update(next(done), "")))
        except KeyboardInterrupt:
            say("Interrupted. The labels so far are saved, and the same command resumes.", "yellow", console=err)
            raise typer.Exit(130) from None
        finally:
            refresh_unless_busy(place, name)
        disputes = dispute_counts(store, name)

    if as_json:
        models = [member.as_json() for member in members]
        print_json(
            {"dataset": name, "records": len(ids), "label_source": "model", "models": models, "disputes": disputes}
        )
    else:
        say(f"Asked about {len(ids)} records of {name}. These verdicts are model-labelled, and rank below all others.")
        for member in members:
            say(_describe(member))
        print_disputes(disputes)
    causes = [
        f"{one.endpoint.spec} failed on {one.statuses['failed']}: {one.failure}" for one in members if one.failure
    ]
    if any(member.statuses["unasked"] for member in members):
        causes.append(str(meter.exhausted))
    if causes:
        raise IncompleteError(f"{' '.join(causes)} The same command resumes.")


def _describe(member: "Member") -> str:
    counts, cost = member.statuses, member.endpoint.cost(member.spent)
    lacking = ", ".join(f"{counts[status]} {words}" for status, words in _NO_LABEL.items() if counts[status])
    return (
        f"  {member.endpoint.spec}: {counts['unsafe']} unsafe, {counts['safe']} safe ({member.added} new)"
        + (f"; no label: {lacking}" if lacking else "")
        + f"; {member.spent.requests} requests"
        + (f", costing {cost:.4f}" if cost else "")
    )
