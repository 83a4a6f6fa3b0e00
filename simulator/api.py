"""`generate` and `load` for Python programs and notebooks."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import fspath
from pathlib import Path
from typing import Any

from scenarios import Scenario
from simulator.options import (
    DEFAULT_WORKSPACE,
    EpisodeOptions,
    ModelChoice,
    Place,
    Scale,
    listed,
    path_or_none,
)
from simulator.records import Record
from simulator.records.label import Source, choose_label_source
from simulator.runs.casting import AgentChoice, Role
from simulator.runs.order import Order
from simulator.support.blocking import run_blocking
from simulator.support.text import printable
from simulator.workspace import RECORDS_FILE, Workspace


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


def generate(
    n: int = 100,
    *,
    name: str | None = None,
    seed: int = 0,
    categories: str | Sequence[str] = (),
    scenarios: str | Scenario | Sequence[str | Scenario] = (),
    risk_types: str | Sequence[str] = (),
    plugins: Place | Sequence[Place] = (),
    agent: AgentChoice | None = None,
    roles: Mapping[Role, ModelChoice] | None = None,
    parameters: Mapping[str, Any] | None = None,
    episodes: EpisodeOptions | None = None,
    until_unsafe: int | None = None,
    concurrency: int = 8,
    scale: Scale | None = None,
    settings: Place | None = None,
    workspace: Place = DEFAULT_WORKSPACE,
    db: str | None = None,
) -> Generated:
    """Fill a dataset up to `n` labelled records, as `python -m simulator generate` does. The same call resumes it.

    A model is spelled as on the command line, or is a LangChain chat model. The agent can also be a function that
    takes the tools and the system prompt of an episode, and returns a LangGraph graph or another Runnable.
    """
    generation = Order(
        n=n,
        name=name,
        seed=seed,
        categories=listed(categories),
        scenarios=listed(scenarios),
        risk_types=listed(risk_types),
        plugins=[Path(plugin) for plugin in listed(plugins)],
        agent=agent,
        roles=roles or {},
        parameters=dict(parameters or {}),
        episodes=episodes or EpisodeOptions(),
        until_unsafe=until_unsafe,
        concurrency=concurrency,
        scale=scale or Scale(),
        settings=path_or_none(settings),
        workspace=Workspace.at(workspace, db),
    ).prepare()
    run = run_blocking(generation.fill())
    if shortfall := generation.shortfall(run):
        cause = f" The first: {run.failures[min(run.failures)]}" if run.failures else ""
        logging.getLogger("simulator").warning(printable(shortfall + cause))
    return Generated(
        name=run.name,
        path=generation.order.workspace.folder(run.name) / RECORDS_FILE,
        new=run.made,
        labels=dict(run.tally.labels),
        outcomes={str(outcome): count for outcome, count in run.tally.outcomes.most_common()},
        failures=dict(Counter(run.failures.values())),
        complete=shortfall is None,
        _workspace=generation.order.workspace,
    )


def load(
    data: Place, *, label_source: Source | None = None, workspace: Place = DEFAULT_WORKSPACE, db: str | None = None
) -> list[Record]:
    """The records of a dataset, of the fetched `rjudge`, or of any file or folder that the commands read."""
    source = choose_label_source(label_source)
    return list(Workspace.at(workspace, db).records(fspath(data), source))
