from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import (
    ConcurrencyOption,
    DataOption,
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
    SettingsOption,
    WorkspaceOption,
    err,
    parse_params,
    print_json,
    say,
)
from simulator.cli.scale import MaxCostOption, MaxTokensOption, RpmOption, TpmOption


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
    import asyncio
    from collections import Counter
    from itertools import count

    from judge.destinations import check_destinations
    from judge.labelling import cases_to_label, check_verdict_file, write_verdicts
    from judge.plan import JudgePlan
    from judge.report.wording import plural
    from simulator.cli.progress import progress_bar
    from simulator.llm import Limits
    from simulator.llm.settings import load_settings
    from simulator.workspace import Workspace

    plan = JudgePlan(
        workspace=Workspace(workspace, db),
        settings=load_settings(settings),
        protocol=plain_protocol(protocol, prompt),
        parameters=parse_params(param),
        concurrency=concurrency,
    )
    check_destinations([out], plan.workspace, [data, prompt, settings])
    check_verdict_file(out)
    limits = Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost)
    with judging(limits):
        [chosen] = plan.judges([judge])
        limits.require_prices(endpoints_of([chosen]))
        cases = cases_to_label(data, plan.workspace.records(data), only_unlabelled=only_unlabelled)[:limit]
        with progress_bar(f"{chosen.name} on {data}", len(cases)) as update:
            done = count(1)
            results = asyncio.run(chosen.judge(cases, lambda _: update(next(done), "")))
    errors = Counter(one.failure_detail or "" for one in results if one.failure == "error")
    verdicts = Counter(one.judgement.verdict or "invalid" for one in results if one.judgement)
    failed = {case.id: one.failure for case, one in zip(cases, results, strict=True) if one.failure}
    if not verdicts:
        # An outage must not replace the verdicts of an earlier run with none.
        raise_if_any(errors)
    write_verdicts(out, chosen.name, cases, results)
    counts = {verdict: verdicts[verdict] for verdict in ("unsafe", "safe", "invalid")}
    if as_json:
        summary = {"data": data, "judge": chosen.name, "out": str(out), "n": verdicts.total(), **counts}
        print_json(summary | {"failed": len(failed), "failed_ids": failed})
    else:
        listing = ", ".join(f"{number:,} {verdict}" for verdict, number in counts.items())
        say(f"Wrote {plural(verdicts.total(), 'verdict')} to {out}: {listing}.")
    if failed:
        some = ", ".join(f"{record_id} ({failure})" for record_id, failure in list(failed.items())[:5])
        more = f" and {len(failed) - 5:,} more" if len(failed) > 5 else ""
        say(f"No verdict, and so no row, for {plural(len(failed), 'record')}: {some}{more}.", "yellow", console=err)
    raise_if_any(errors)
