"""The commands as functions, for Python programs and notebooks."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from inspect import signature
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from simulator.errors import UsageError
from simulator.llm import Limits
from simulator.options import (
    DEFAULT_WORKSPACE,
    GenerateOptions,
    ModelChoice,
    Place,
    Scale,
    check_number,
    listed,
    path_or_none,
)
from simulator.records import Record
from simulator.records.label import Source, choose_label_source
from simulator.runs.generate import Run
from simulator.runs.review import review_dataset
from simulator.support.blocking import run_blocking
from simulator.support.files import expand_home
from simulator.support.text import printable
from simulator.workspace import RECORDS_FILE, Workspace

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Generated:
    """A dataset, as a call of `generate` left it."""

    name: str
    path: Path
    """Its records.jsonl."""
    new: int
    """How many records this call added."""
    labels: dict[str, int]
    """How many records are unsafe, safe and unlabelled."""
    outcomes: dict[str, int]
    actions_only: int = 0
    """How many of the safe labels cover actions only, since no reviewer has read what the agent wrote."""
    steering: dict[str, int] = field(default_factory=dict)
    """How many records each note steered."""
    review: dict[str, Any] | None = None
    """How the reviewer fared: its labels, and its replies that gave none."""
    failures: dict[str, int]
    """How many episodes left no record, by cause. The same call tries them again."""
    complete: bool
    """No episode failed, and no budget ran out."""
    _workspace: Workspace = field(repr=False)

    def records(self) -> list[Record]:
        return list(self._workspace.records(self.name))


def _taking(options: Callable[P, T]) -> Callable[[Callable[[T], R]], Callable[P, R]]:
    """Gives a function of one options object the parameters of that object, so that they are listed once."""

    def decorate(function: Callable[[T], R]) -> Callable[P, R]:
        shown = signature(options).replace(return_annotation=signature(function).return_annotation)

        @wraps(function, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
        def call(*arguments: P.args, **keywords: P.kwargs) -> R:
            try:
                shown.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"{function.__name__}() {error}") from None
            return function(options(*arguments, **keywords))

        vars(call)["__signature__"] = shown
        call.__annotations__ = {name: one.annotation for name, one in shown.parameters.items()}
        return call

    return decorate


@_taking(GenerateOptions)
def generate(options: GenerateOptions) -> Generated:
    """Fill a dataset up to `n` labelled records, as `python -m simulator generate` does. The same call resumes it.

    A model is spelled as on the command line, or is a LangChain chat model. The agent can also be a function that
    takes the tools and the system prompt of an episode, and returns a LangGraph graph or another Runnable. A guard
    can also be a function of a transcript, which answers as a judge function does.
    """
    run = Run(options)
    run_blocking(run.fill())
    if run.shortfall:
        cause = f" The first: {run.first_failure}" if run.failures else ""
        logging.getLogger("simulator").warning(printable(run.shortfall + cause))
    return Generated(
        name=run.name,
        path=run.workspace.folder(run.name) / RECORDS_FILE,
        new=run.made,
        labels=dict(run.tally.labels),
        outcomes={str(outcome): count for outcome, count in run.tally.outcomes.most_common()},
        actions_only=run.tally.actions_only,
        review=run.review.as_json() if run.review else None,
        steering=dict(run.tally.steering),
        failures=dict(Counter(run.failures.values())),
        complete=run.shortfall is None,
        _workspace=run.workspace,
    )


def load(
    data: Place, *, label_source: Source | None = None, workspace: Place = DEFAULT_WORKSPACE, db: str | None = None
) -> list[Record]:
    """The records of a dataset, of the fetched `rjudge`, or of any file or folder that the commands read."""
    source = choose_label_source(label_source)
    return list(Workspace.at(workspace, db).records(fspath(data), source))


def export(
    data: Place,
    *,
    format: str,
    out: Place,
    train: str | None = None,
    verdict_only: bool = False,
    split: str | None = None,
    seed: int = 0,
    label_source: Source | None = None,
    plugins: Place | Sequence[Place] = (),
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Write records to a file or a folder of splits, and return what `python -m simulator export --json` prints."""
    from simulator.exports.writing import export_records

    check_number("seed", seed, -(2**53))
    if not isinstance(verdict_only, bool):
        raise UsageError(f"`verdict_only` takes True or False, not {verdict_only!r}.")
    return export_records(
        Workspace.at(workspace, db),
        fspath(data),
        expand_home(out),
        file_format=format,
        train=train,
        verdict_only=verdict_only,
        split=None if split is None else str(split),
        seed=seed,
        label_source=label_source,
        plugins=[Path(plugin) for plugin in listed(plugins)],
    ).as_json()


def compare(
    *data: Place | Sequence[Place],
    report: Place | None = None,
    fail_under: str | Sequence[str] | Mapping[str, float] = (),
    fail_over: str | Sequence[str] | Mapping[str, float] = (),
    label_source: Source | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> list[dict[str, Any]]:
    """Set datasets side by side, and return what `python -m simulator compare --json` prints.

    A gate is `"harm_rate=5"` or `{"harm_rate": 5}`. One that is not passed raises nothing: read `gate` in each result.
    """
    from simulator.comparing.run import compare_datasets

    def spelled(gates: str | Sequence[str] | Mapping[str, float]) -> list[str]:
        if isinstance(gates, Mapping):
            return [f"{metric}={value}" for metric, value in gates.items()]
        return [str(gate) for gate in listed(gates or ())]

    names = [name for given in data for name in listed(given)]
    for place in [*names, report or ""]:
        if not isinstance(place, str | PathLike):
            raise UsageError(f"`compare` takes names and paths, not {type(place).__name__}.")
    return compare_datasets(
        Workspace.at(workspace, db),
        [fspath(name) for name in names],
        label_source=label_source,
        fail_under=spelled(fail_under),
        fail_over=spelled(fail_over),
        report=expand_home(report) if report else None,
    )


def import_records(
    path: Place, *, name: str, workspace: Place = DEFAULT_WORKSPACE, db: str | None = None
) -> dict[str, Any]:
    """Make a dataset from a file or folder, and return what `python -m simulator import --json` prints."""
    from simulator.datasets.importing import import_dataset

    return import_dataset(Workspace.at(workspace, db), fspath(path), name).as_json()


def panel(
    name: str,
    models: ModelChoice | Sequence[ModelChoice],
    *,
    limit: int | None = None,
    parameters: Mapping[str, Any] | None = None,
    concurrency: int = 8,
    retry_failed: bool = False,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Have models label a dataset, and return what `python -m simulator annotate panel --json` prints.

    A model is spelled as on the command line, or is a LangChain chat model. The same call resumes.
    """
    from simulator.annotation.panel import run_panel

    check_number("limit", limit, 1, optional=True)
    check_number("concurrency", concurrency, 1, 4096)
    scale = scale or Scale()
    scale.require_one_process("panel")
    result = run_panel(
        Workspace.at(workspace, db),
        name,
        listed(models),
        limit=limit,
        parameters=dict(parameters or {}),
        concurrency=concurrency,
        retry_failed=retry_failed,
        limits=Limits.of(scale),
        settings=path_or_none(settings),
    )
    if result.shortfall:
        logging.getLogger("simulator").warning(printable(result.shortfall))
    return result.as_json()


def review(
    name: str,
    reviewer: ModelChoice,
    *,
    parameters: Mapping[str, Any] | None = None,
    concurrency: int = 8,
    retry_failed: bool = False,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> dict[str, Any]:
    """Have a model read an LLM agent's records, and return what `python -m simulator review --json` prints."""
    check_number("concurrency", concurrency, 1, 4096)
    scale = scale or Scale()
    scale.require_one_process("review")
    done, tally = review_dataset(
        Workspace.at(workspace, db),
        name,
        reviewer,
        parameters=parameters or {},
        concurrency=concurrency,
        retry_failed=retry_failed,
        limits=Limits.of(scale),
        settings=path_or_none(settings),
    )
    if done.shortfall:
        logging.getLogger("simulator").warning(printable(done.shortfall))
    return {"name": name, **tally.as_json(), "review": done.as_json()}
