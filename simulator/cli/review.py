from typing import Annotated

import typer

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
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RetryFailedOption, RpmOption, TpmOption
from simulator.errors import IncompleteError


def review(
    name: NameArgument,
    reviewer: Annotated[str, typer.Option(metavar="MODEL", help="PROVIDER/NAME, NAME@URL or a profile.")],
    param: ParamOption = None,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, max=4096, help="The most requests in flight.")] = 8,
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
    """Have a model read an LLM agent's prose, and the writes that no rule decides. The same command resumes."""
    from simulator.cli.progress import progress_bar
    from simulator.cli.summary import label_rows, print_rows, review_line
    from simulator.llm import Limits
    from simulator.runs.review import review_dataset
    from simulator.workspace import Workspace

    with resumable("The labels so far"):
        done, tally = review_dataset(
            Workspace(workspace, db),
            name,
            reviewer,
            parameters=parse_params(param),
            concurrency=concurrency,
            retry_failed=retry_failed,
            limits=Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
            settings=settings,
            progress_bar=progress_bar,
        )
    if as_json:
        print_json({"name": name, **tally.as_json(), "review": done.as_json()})
    else:
        say(f"{name}: {tally.labels.total()} records ({done.added} new labels)", "bold")
        print_rows({"Reviewer": review_line(done)} | label_rows(tally))
    if done.shortfall:
        raise IncompleteError(done.shortfall)
