"""Fills a dataset up to a size. Whatever stops it, the same call goes on from the last committed record."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, takewhile

from simulator.datasets.writing import Recipe, Tally, writing
from simulator.errors import IncompleteError
from simulator.llm import Usage
from simulator.llm.pacing.meter import current_meter
from simulator.records import Record
from simulator.runs.committer import Committer
from simulator.runs.episodes import Episodes
from simulator.runs.fingerprint import fingerprint
from simulator.runs.plan import RunPlan
from simulator.runs.reuse import check_reuse
from simulator.store.answers import AnswerCache
from simulator.workers import HERE, Placement
from simulator.workers.job import for_each, stopping_on_endpoint_errors
from simulator.workspace import Workspace

MAX_FAILURES_IN_A_ROW = 20


@dataclass
class Run:
    """How far a run has come."""

    name: str
    already_there: int = 0
    edge: int = 0
    """The first position that no earlier run has passed."""
    made: int = 0
    unsafe: int = 0
    failures: dict[int, str] = field(default_factory=dict)
    """Why the episode at each of these positions left no record. The next run tries them again."""
    failures_in_a_row: int = 0
    unrecorded_usage: Usage = field(default_factory=Usage)
    """What this run spent on endpoint checks, failed episodes and the roles other than the agent."""
    out_of_budget: str | None = None
    """Why it started no more episodes, if that was for want of tokens or money."""
    tally: Tally = field(default_factory=Tally)

    def note(self, position: int, outcome: Record | str) -> None:
        if isinstance(outcome, Record):
            self.made += 1
            self.unsafe += outcome.label == "unsafe"
            self.failures_in_a_row = 0
            return
        self.failures[position] = outcome
        self.failures_in_a_row += position >= self.edge
        if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise IncompleteError(f"{self.failures_in_a_row} episodes in a row failed. The last: {outcome}")


async def generate(
    workspace: Workspace,
    plan: RunPlan,
    n: int,
    *,
    name: str | None = None,
    until_unsafe: int | None = None,
    concurrency: int = 8,
    placement: Placement = HERE,
    on_progress: Callable[[Run], None] = lambda run: None,
) -> Run:
    """With `until_unsafe`, no episode is started once the dataset has that many unsafe records."""
    run, code, meter = Run(plan.default_name if name is None else name), fingerprint(plan), current_meter()
    meter.limits.require_prices(plan.endpoints)
    with writing(workspace, run.name) as writer, stopping_on_endpoint_errors():
        check_reuse(workspace, run.name, writer.dataset, plan.settings, code)
        store = writer.store
        done = store.positions(run.name)
        run.already_there = sum(position < n for position in done)
        run.unsafe = store.count(run.name, "unsafe") if until_unsafe else 0
        on_progress(run)

        def wants_more(_: int = 0) -> bool:
            if run.already_there == n or (until_unsafe and run.unsafe >= until_unsafe):
                return False
            run.out_of_budget = meter.exhausted
            return not run.out_of_budget

        async def fill(position: int) -> None:
            run.note(position, outcome := await open_job.do(position))
            if isinstance(outcome, Record):
                await committer.add(position, outcome)
            on_progress(run)

        committer = Committer(partial(writer.add, Recipe(plan.settings, code)), paid=bool(plan.agent or plan.endpoints))
        # Gaps come last: they may be episodes that fail every time, and must not stop a run from getting further.
        run.edge = min(n, max(done, default=-1) + 1)
        gaps = (position for position in range(run.edge) if position not in done)
        missing = takewhile(wants_more, chain(range(run.edge, n), gaps))
        try:
            if wants_more():
                async with placement.open(Episodes(plan), AnswerCache(store), concurrency) as open_job:
                    await for_each(missing, fill, concurrency=open_job.width)
                run.unrecorded_usage = open_job.spent
        finally:
            committer.flush()
    run.tally = writer.tally
    return run
