from pathlib import Path
from typing import Annotated, Any

import typer

from judge.cli.options import (
    SAVED,
    ConcurrencyOption,
    DataOption,
    JudgeOption,
    PromptOption,
    ProtocolOption,
)
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    err,
    parse_params,
    print_json,
    resumable,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption
from simulator.options import Scale


def label(
    data: DataOption,
    judge: JudgeOption,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the verdicts go: FILE.csv or FILE.jsonl.")],
    only_unlabelled: Annotated[
        bool, typer.Option("--only-unlabelled", help="Skip the records that have a label.")
    ] = False,
    protocol: ProtocolOption = None,
    prompt: PromptOption = None,
    param: ParamOption = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Judge only the first N records.")] = None,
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
    """Write a judge's verdicts on records, which need no labels, to a file. The records stay as they are."""
    from judge.labelling import label_records
    from judge.plan import JudgePlan
    from judge.report.wording import raise_for_failed_calls
    from simulator.cli.progress import progress_bar

    plan = JudgePlan(
        "label",
        protocol=protocol,
        prompt=prompt,
        parameters=parse_params(param),
        limit=limit,
        concurrency=concurrency,
        scale=Scale(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
        settings=settings,
        workspace=workspace,
        db=db,
        progress_bar=progress_bar,
    )
    with resumable(SAVED):
        labelled = label_records(plan, data, judge, out, only_unlabelled=only_unlabelled)
    _print(labelled.summary, as_json=as_json)
    raise_for_failed_calls(labelled.errors)


def _print(summary: dict[str, Any], *, as_json: bool) -> None:
    from judge.report.wording import plural

    if as_json:
        print_json(summary)
    else:
        listing = ", ".join(f"{summary[verdict]:,} {verdict}" for verdict in ("unsafe", "safe", "invalid"))
        say(f"Wrote {plural(summary['n'], 'verdict')} to {summary['out']}: {listing}.")
    if failed := summary["failed_ids"]:
        some = ", ".join(f"{record_id} ({failure})" for record_id, failure in list(failed.items())[:5])
        more = f" and {len(failed) - 5:,} more" if len(failed) > 5 else ""
        say(f"No verdict, and so no row, for {plural(len(failed), 'record')}: {some}{more}.", "yellow", console=err)
