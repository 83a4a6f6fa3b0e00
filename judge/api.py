"""`evaluate` and `audit` for Python programs and notebooks."""

import logging
from collections.abc import Mapping, Sequence
from os import fspath
from typing import Any

from judge.auditing.data import audit_data
from judge.destinations import check_destinations
from judge.evaluating.results import as_json
from judge.evaluating.run import run_judges
from judge.judges.model import ModelJudge
from judge.plan import JudgePlan, JudgeSpec, choose_protocol
from judge.report.wording import describe_errors
from simulator.llm import Limits, Meter
from simulator.llm.settings import load_settings
from simulator.options import (
    DEFAULT_WORKSPACE,
    ModelChoice,
    Place,
    Scale,
    check_number,
    listed,
    path_or_none,
)
from simulator.records.label import choose_label_source
from simulator.support.blocking import run_blocking
from simulator.support.text import printable
from simulator.workers import Placement
from simulator.workspace import Workspace


def evaluate(
    data: Place | Sequence[Place] = (),
    judges: JudgeSpec | Sequence[JudgeSpec] = (),
    *,
    protocol: str | None = None,
    prompt: Place | None = None,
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
    and returns its verdict.
    """
    check_number("limit", limit, 1, optional=True)
    check_number("seed", seed, 0)
    check_number("concurrency", concurrency, 1, 4096)
    names, scale = [fspath(name) for name in listed(data)], scale or Scale()
    plan = JudgePlan(
        workspace=Workspace.at(workspace, db),
        settings=load_settings(path_or_none(settings)),
        protocol=choose_protocol(protocol, path_or_none(prompt)),
        parameters=dict(parameters or {}),
        grader=grader,
        limit=limit,
        seed=seed,
        concurrency=concurrency,
        label_source=choose_label_source(label_source),
        memory=None if memory is None else fspath(memory),
        examples=examples,
        placement=Placement.of(scale),
        uses_keys=not scale.ray,
    )
    destination, limits = path_or_none(report), Limits.of(scale)
    inputs = [*names, plan.memory, path_or_none(prompt), path_or_none(settings)]
    check_destinations([destination], plan.workspace, inputs)
    chosen = plan.judges(listed(judges))
    limits.require_prices(end for one in chosen if isinstance(one, ModelJudge) for end in one.job.endpoints)
    case_sets = plan.data(names)
    with Meter(limits):
        evaluations = run_blocking(run_judges(case_sets, chosen, seed))
    if errors := describe_errors(evaluations):
        logging.getLogger("simulator").warning(printable(errors))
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
    return audit_data(place, fspath(data), seed=seed, shuffle_labels=shuffle_labels, label_source=label_source).figures
