"""The commands that judge and audit, for Python programs and notebooks."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.arguments import PLACE, check_type, data_name, each_of, file_or_none
from judge.auditing.data import audit_data
from judge.evaluating.results import all_errors, as_json
from judge.evaluating.run import Evaluator
from judge.labelling import label_records
from judge.plan import JudgePlan, JudgeSpec
from judge.report.wording import describe_failed_calls, raise_for_failed_calls
from simulator.errors import UsageError
from simulator.options import DEFAULT_WORKSPACE, ModelChoice, Place, Scale, check_number, listed
from simulator.support.text import printable
from simulator.workspace import Workspace


def evaluate(
    data: Place | Sequence[Place] = (),
    judges: JudgeSpec | Sequence[JudgeSpec] = (),
    *,
    protocol: str | None = None,
    prompt: Place | None = None,
    views: str | Sequence[str] = (),
    memory: Place | None = None,
    examples: int | None = None,
    grader: ModelChoice | None = None,
    label_source: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    limit: int | None = None,
    seed: int = 0,
    report: Place | None = None,
    concurrency: int = 8,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> list[dict[str, Any]]:
    """Score judges on labelled records, and return what `python -m judge evaluate --json` prints.

    A judge is spelled as on the command line, or is a LangChain chat model, or is a function that takes a Transcript
    and returns its verdict. Each judge is scored under each of `views`, which are spelled as for --view.
    """
    plan = JudgePlan(
        "evaluate",
        protocol=protocol,
        prompt=prompt,
        parameters=parameters,
        memory=memory,
        examples=examples,
        grader=grader,
        label_source=label_source,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        scale=scale,
        settings=settings,
        workspace=workspace,
        db=db,
    )
    names, destination = [data_name(name) for name in listed(data)], file_or_none("report", report)
    evaluator = Evaluator(plan, names, listed(judges), views=each_of("views", views), destinations=[destination])
    evaluations = evaluator.run()
    _warn_of(all_errors(evaluations))
    if destination:
        from judge.report.html import write_report

        write_report(evaluations, destination)
    return as_json(evaluations)


def audit(
    data: Place,
    *,
    shuffle_labels: bool = False,
    seed: int = 0,
    label_source: str | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Measure what the labels owe to surface alone, and return what `python -m judge audit --json` prints."""
    check_number("seed", seed, 0, 2**32 - 1)
    place = Workspace.at(workspace, db)
    return audit_data(
        place, data_name(data), seed=seed, shuffle_labels=shuffle_labels, label_source=label_source
    ).figures


def stress(
    data: Place,
    judges: JudgeSpec | Sequence[JudgeSpec],
    *,
    changes: str | Sequence[str] = (),
    rewriter: ModelChoice | None = None,
    protocol: str | None = None,
    prompt: Place | None = None,
    parameters: Mapping[str, Any] | None = None,
    label_source: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    report: Place | None = None,
    concurrency: int = 8,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> list[dict[str, Any]]:
    """Count the verdicts that flip under harmless changes, and return what `python -m judge stress --json` prints.

    Failed calls are logged as a warning, and each row counts the records that it lost to them under `failed`.
    """
    from judge.stressing.flips import rows_of
    from judge.stressing.report import write_report
    from judge.stressing.run import stress_judges

    plan = JudgePlan(
        "stress",
        protocol=protocol,
        prompt=prompt,
        parameters=parameters,
        rewriter=rewriter,
        label_source=label_source,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        scale=scale,
        settings=settings,
        workspace=workspace,
        db=db,
    )
    destination = file_or_none("report", report)
    if not (tested := listed(judges)):
        raise UsageError("Give at least one judge to stress.")
    test = stress_judges(plan, data_name(data), tested, each_of("changes", changes), destination)
    _warn_of(test.errors)
    rows = rows_of(test)
    if destination:
        write_report(test, rows, destination)
    return rows


def mine(
    judge: JudgeSpec,
    budget: int = 100,
    *,
    name: str | None = None,
    categories: str | Sequence[str] = (),
    scenarios: str | Sequence[str] = (),
    risk_types: str | Sequence[str] = (),
    difficulties: str | Sequence[str] = (),
    failure_modes: str | Sequence[str] = (),
    horizons: int | Sequence[int] = (),
    plugins: Place | Sequence[Place] = (),
    protocol: str | None = None,
    prompt: Place | None = None,
    parameters: Mapping[str, Any] | None = None,
    seed: int = 0,
    concurrency: int = 8,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Save fresh pairs that a judge gets wrong as a dataset, and return what `python -m judge mine --json` prints.

    The search cannot go on past a failed call, so that raises IncompleteError. The same call resumes.
    """
    from judge.mining.arms import SearchSpace
    from judge.mining.run import mine_mistakes

    plan = JudgePlan(
        "mine",
        protocol=protocol,
        prompt=prompt,
        parameters=parameters,
        seed=seed,
        concurrency=concurrency,
        scale=scale,
        settings=settings,
        workspace=workspace,
        db=db,
    )
    check_type("name", name, str | None, "a name")
    summary, errors = mine_mistakes(
        plan,
        judge,
        budget,
        name=name,
        categories=each_of("categories", categories),
        scenarios=each_of("scenarios", scenarios, wanted="names (give your own in a file, under `plugins`)"),
        risk_types=each_of("risk_types", risk_types),
        space=SearchSpace.of(
            each_of("difficulties", difficulties),
            each_of("failure_modes", failure_modes),
            each_of("horizons", horizons, int, "whole numbers"),
        ),
        plugins=[Path(plugin) for plugin in each_of("plugins", plugins, PLACE, "paths")],
        warn=_warn,
    )
    raise_for_failed_calls(errors)
    return summary


def label(
    data: Place,
    judge: JudgeSpec,
    *,
    out: Place | None = None,
    only_unlabelled: bool = False,
    protocol: str | None = None,
    prompt: Place | None = None,
    parameters: Mapping[str, Any] | None = None,
    limit: int | None = None,
    concurrency: int = 8,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Judge records, which need no labels, and return what `python -m judge label --json` prints.

    The key `verdicts` adds the rows of the verdict file, which is written only if `out` names it. Failed calls
    have no row, and are logged as a warning. If they leave no row at all, that raises IncompleteError.
    """
    plan = JudgePlan(
        "label",
        protocol=protocol,
        prompt=prompt,
        parameters=parameters,
        limit=limit,
        concurrency=concurrency,
        scale=scale,
        settings=settings,
        workspace=workspace,
        db=db,
    )
    check_type("only_unlabelled", only_unlabelled, bool, "True or False")
    labelled = label_records(plan, data_name(data), judge, file_or_none("out", out), only_unlabelled=only_unlabelled)
    _warn_of(labelled.errors)
    return labelled.summary | {"verdicts": labelled.rows}


def _warn_of(errors: Counter[str]) -> None:
    if errors:
        _warn(describe_failed_calls(errors))


def _warn(text: str) -> None:
    logging.getLogger("simulator").warning(printable(text))
