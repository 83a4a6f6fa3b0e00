from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import ConcurrencyOption, PromptOption, endpoints_of, judging
from judge.cli.output import FailUnderOption, Output, ReportOption, SlicesOption, UpstreamParserOption
from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    LabelSourceOption,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    parse_params,
)
from simulator.cli.scale import (
    DryRunOption,
    MaxCostOption,
    MaxTokensOption,
    RayOption,
    RpmOption,
    TpmOption,
    WorkersOption,
    print_estimates,
)
from simulator.errors import UsageError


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
            help="How a model is asked: rjudge (the default), few-shot, risk-types, oracle, guard, one-call "
            "or retrieval. With monitor, every judge gets each step before its result.",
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
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask again where a filter or the context limit was in the way.")
    ] = False,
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
    import asyncio

    from judge.evaluating.run import estimate, run_judges
    from judge.plan import JudgePlan, choose_protocol
    from judge.scoring.gate import read_thresholds
    from simulator.cli.progress import progress_bar
    from simulator.llm import Limits
    from simulator.llm.settings import load_settings
    from simulator.records.label import choose_label_source
    from simulator.workers import Placement
    from simulator.workspace import Workspace

    plan = JudgePlan(
        workspace=Workspace(workspace, db),
        settings=load_settings(settings),
        protocol=choose_protocol(protocol, prompt),
        parameters=parse_params(param),
        grader=grader,
        upstream_parser=upstream_parser,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        retry_failed=retry_failed,
        label_source=choose_label_source(label_source),
        memory=memory,
        examples=examples,
        placement=Placement(workers, ray),
        uses_keys=not (ray or dry_run),
    )
    limits = Limits(rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost)
    thresholds = read_thresholds(fail_under or (), graded=bool(grader), monitored=plan.monitors)
    if thresholds and not judge:
        raise UsageError("--fail-under is for the judges that you name. Add --judge.")
    output = Output(as_json=as_json, slices=slices, report=report, answers=answers, thresholds=thresholds)
    output.check(plan.workspace, inputs=[*(data or ()), memory, prompt, settings])
    with judging(limits):
        judges = plan.judges(judge or ())
        limits.require_prices(endpoints_of(judges))
        case_sets = plan.data(data or ())
        if not dry_run:
            evaluations = asyncio.run(run_judges(case_sets, judges, seed, progress_bar))
    if dry_run:
        records = sum(len(one.cases) for one in case_sets)
        print_estimates({"records": records}, asyncio.run(estimate(case_sets, judges)), as_json=as_json)
    else:
        output.deliver(evaluations)
