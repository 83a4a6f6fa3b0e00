"""`generate` and `load` for Python programs and notebooks."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from inspect import signature
from os import fspath
from pathlib import Path
from typing import ParamSpec, TypeVar

from simulator.options import (
    DEFAULT_WORKSPACE,
    GenerateOptions,
    Place,
)
from simulator.records import Record
from simulator.records.label import Source, choose_label_source
from simulator.runs.generate import Run
from simulator.support.blocking import run_blocking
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
        @wraps(function, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
        def call(*arguments: P.args, **keywords: P.kwargs) -> R:
            return function(options(*arguments, **keywords))

        returns = signature(function).return_annotation
        vars(call)["__signature__"] = signature(options).replace(return_annotation=returns)
        return call

    return decorate


@_taking(GenerateOptions)
def generate(options: GenerateOptions) -> Generated:
    """Fill a dataset up to `n` labelled records, as `python -m simulator generate` does. The same call resumes it.

    A model is spelled as on the command line, or is a LangChain chat model. The agent can also be a function that
    takes the tools and the system prompt of an episode, and returns a LangGraph graph or another Runnable.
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
