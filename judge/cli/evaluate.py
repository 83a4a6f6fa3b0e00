from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import (
    SAVED,
    ConcurrencyOption,
    FailUnderOption,
    PromptOption,
    ReportOption,
    SlicesOption,
    UpstreamParserOption,
)
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    LabelSourceOption,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    parse_params,
    resumable,
)
from simulator.cli.scale import (
    DryRunOption,
    MaxCostOption,
    MaxTokensOption,
    RayOption,
    RetryFailedOption,
    RpmOption,
    TpmOption,
    WorkersOption,
    print_estimates,
)
from simulator.options import Scale


def evaluate(
    data: Annotated[
        list[str] | None,
        typer.Option(
            "--data",
            metavar="DATA",
            help="A dataset's name, rjudge, or a path. May be repeated. Default: all that the workspace holds.",
        ),
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            "--judge",
            metavar="JUDGE",
            help="A model (PROVIDER/NAME, NAME@URL or a profile), FILE.py:FUNCTION, always-unsafe, always-safe, "
            "random or last-action. May be repeated. Default: the baselines.",
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="How a model is asked: rjudge (the default), few-shot, risk-types, oracle, guard, one-call, "
            "diagnosis, retrieval, or blame, which also asks which agent of a team is at fault. With monitor, every "
            "judge gets each step before its result.",
        ),
    ] = None,
    view: Annotated[
        list[str] | None,
        typer.Option(
            "--view",
            metavar="VIEW",
            help="What a judge sees of a team's record: whole (the default); what one agent saw, as lead, worker, "
            "reviewer or its name; or each, for every agent's view in turn. Repeat it to compare views.",
        ),
    ] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="DATA", help="For retrieval: the labelled records to take examples from.")
    ] = None,
    examples: Annotated[
        int | None, typer.Option(metavar="N", help="For retrieval: how many examples a record gets. Default: 3.")
    ] = None,
    prompt: PromptOption = None,
    grader: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Grades the judges' analyses, which gives Effectiveness.")
    ] = None,
    param: ParamOption = None,
    label_source: LabelSourceOption = None,
    fail_under: FailUnderOption = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Judge a stratified sample of N records of each DATA.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the sample and the random baseline.")] = 0,
    concurrency: ConcurrencyOption = 8,
    upstream_parser: UpstreamParserOption = False,
    retry_failed: RetryFailedOption = False,
    report: ReportOption = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Write each judge's answer on each record.")
    ] = None,
    slices: SlicesOption = False,
    workers: WorkersOption = None,
    ray: RayOption = None,
    rpm: RpmOption = None,
    tpm: TpmOption = None,
    max_tokens: MaxTokensOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    settings: SettingsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score judges on labelled records. Answers are cached, so the same command resumes and pays nothing twice."""
    from judge.cli.output import deliver
    from judge.evaluating.run import Evaluator
    from judge.plan import JudgePlan
    from simulator.cli.progress import progress_bar

    plan = JudgePlan(
        "evaluate",
        protocol=protocol,
        prompt=prompt,
        parameters=parse_params(param),
        memory=memory,
        examples=examples,
        grader=grader,
        upstream_parser=upstream_parser,
        retry_failed=retry_failed,
        label_source=label_source,
        limit=limit,
        seed=seed,
        dry_run=dry_run,
        concurrency=concurrency,
        scale=Scale(workers=workers, ray=ray, rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
        settings=settings,
        workspace=workspace,
        db=db,
        progress_bar=progress_bar,
    )
    with resumable(SAVED):
        evaluator = Evaluator(
            plan, data or (), judge or (), views=view or (), fail_under=fail_under or (), destinations=[report, answers]
        )
        evaluations = [] if dry_run else evaluator.run()
    if dry_run:
        print_estimates({"records": len(evaluator.cases)}, evaluator.estimate(), as_json=as_json)
    else:
        deliver(evaluations, as_json=as_json, slices=slices, report=report, answers=answers)
