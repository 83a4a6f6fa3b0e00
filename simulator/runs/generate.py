"""Fills a dataset up to a size. Whatever stops it, the same call goes on from the last committed record."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, islice, takewhile

from simulator.adapters import OutsideAgent
from simulator.adapters.langgraph import OwnAgent
from simulator.datasets.tally import Tally
from simulator.datasets.writing import DatasetWriter, tally_as_it_is, writing
from simulator.errors import IncompleteError
from simulator.llm import Limits, Meter, Usage
from simulator.llm.asker import Asker
from simulator.llm.errors import stopping_on_endpoint_errors
from simulator.options import GenerateOptions, Scale
from simulator.records import Record
from simulator.reviewing.run import Review
from simulator.runs.job import EpisodeJob
from simulator.runs.plan_from_options import plan_run
from simulator.runs.reuse import choose_target, default_name
from simulator.store import Dataset
from simulator.store.answer_cache import AnswerCache
from simulator.workers import Placement
from simulator.workers.job import for_each
from simulator.workspace import Workspace

MAX_FAILURES_IN_A_ROW = 20
_GATHER_SECONDS = 0.02
_FREE_SECONDS = 0.1


class Run:
    """One call of `generate`, and how far it has come. Making one checks the options, and sends nothing."""

    def __init__(self, options: GenerateOptions, *, dry_run: bool = False, client: OutsideAgent | None = None) -> None:
        """A `client` that is already there is the agent, and plays one episode."""
        self._most_episodes = 1 if client else None
        self.options, self.workspace = options, Workspace.at(options.workspace, options.db)
        self.plan = plan_run(options, dry_run=dry_run, client=client)
        name, scale = options.name, options.scale or Scale()
        if isinstance(own_agent := self.plan.own_agent, OwnAgent):
            name = default_name(self.plan.name_stem, self.plan.settings) if name is None else name
            self.plan = replace(self.plan, own_agent=replace(own_agent, dataset=name))
        self._placement, self.meter = Placement.of(scale), Meter(Limits.of(scale))
        if not dry_run:
            self.meter.limits.require_prices([*self.plan.endpoints, *filter(None, [self.plan.reviewer])])
        self.review = Review(self.plan.reviewer, options.concurrency) if self.plan.reviewer else None
        self.reviewed = 0
        self.target = choose_target(self.workspace, self.plan, name, self._is_finished)
        self.name = self.target.name
        self.plan = replace(self.plan, dataset=self.name)
        self.already_there = self.made = self.unsafe = 0
        self.failures: dict[int, str] = {}
        """Why the episode at each of these positions left no record. The next run tries them again."""
        self.unrecorded_usage = Usage()
        """What it spent on endpoint checks, failed episodes and the roles other than the agent."""
        self.out_of_budget: str | None = None
        """Why it started no more episodes, if that was for want of tokens or money."""
        self.tally = Tally()
        self._failures_in_a_row = 0

    @property
    def shortfall(self) -> str | None:
        """What it has left for the next run to do."""
        if self.out_of_budget:
            return f"{self.out_of_budget} The same command goes on, with a new budget."
        if self.failures:
            failed = f"{len(self.failures)} of {self.options.n} episodes failed and left no record."
            return f"{failed} The same command tries them again."
        return self.review.shortfall if self.review else None

    @property
    def first_failure(self) -> str | None:
        return self.failures[min(self.failures)] if self.failures else None

    async def fill(self, on_progress: Callable[[], None] = lambda: None) -> None:
        if self.target.is_kept and not self.review:
            self.tally = tally_as_it_is(self.workspace, self.name)
            self.unsafe = self.tally.labels["unsafe"]
            return
        with self.meter, writing(self.workspace, self.name) as writer, stopping_on_endpoint_errors():
            if not self.target.is_kept:
                self.target.check(writer.dataset)
            await (self._fill_and_review if self.review else self._fill)(writer, on_progress)
        self.tally = writer.tally
        self.unsafe = self.tally.labels["unsafe"]
        if self.failures and not self.tally.labels.total():
            raise IncompleteError(f"Every episode failed, so nothing was stored. The first: {self.first_failure}")

    async def _fill_and_review(self, writer: DatasetWriter, on_progress: Callable[[], None]) -> None:
        """The review comes last, so that nothing that befalls it can cost an episode."""
        review = self.review
        assert review

        def on_record() -> None:
            self.reviewed += 1
            on_progress()

        async with review.asking(writer.store) as reviewer:
            if self.options.until_unsafe:
                # Its findings count towards the goal, so there it keeps up with the play.
                await review.of_dataset(writer, reviewer, lambda: None)
            if not self.target.is_kept:
                await self._fill(writer, on_progress, reviewer)
            await review.of_dataset(writer, reviewer, on_record)

    async def _fill(
        self, writer: DatasetWriter, on_progress: Callable[[], None], reviewer: Asker | None = None
    ) -> None:
        n, done = self.options.n, writer.store.positions(self.name)
        self.already_there = sum(position < n for position in done)
        self.unsafe = writer.store.count(self.name, "unsafe") if self.options.until_unsafe else 0
        on_progress()
        if not self._wants_more():
            if writer.dataset and writer.dataset.wanted > n:
                writer.store.set_wanted(self.name, n)
            return
        if reviewer:
            await reviewer.connect()
        # Gaps come last: they may be episodes that fail every time, and must not stop a run from getting further.
        edge = min(n, max(done, default=-1) + 1)
        missing = chain(range(edge, n), (position for position in range(edge) if position not in done))
        paid = bool(self.plan.player or self.plan.endpoints)
        committer = _Committer(partial(writer.add, self.target.recipe), paid=paid)

        async def make(position: int) -> None:
            if isinstance(outcome := await job.do(position), Record):
                self.made += 1
                self.unsafe += outcome.label == "unsafe"
                self._failures_in_a_row = 0
                await committer.add(position, outcome)
                if self.review and reviewer and self.options.until_unsafe:
                    committer.flush()
                    await self.review.of_record(writer, reviewer, outcome)
                    self.unsafe = writer.store.count(self.name, "unsafe")
                    if reviewer.outage:
                        raise IncompleteError(reviewer.outage)
            else:
                self._note_failure(position, outcome, is_first_try=position >= edge)
            on_progress()

        answers = AnswerCache(writer.store)
        try:
            async with self._placement.open(EpisodeJob(self.plan), answers, self.options.concurrency) as job:
                due = takewhile(lambda _: self._wants_more(), islice(missing, self._most_episodes))
                await for_each(due, make, concurrency=job.max_in_flight)
            self.unrecorded_usage = job.spent
        finally:
            committer.flush()
            if writer.dataset:
                stops_early = self.options.until_unsafe or self._most_episodes
                writer.store.set_wanted(self.name, max(self.failures, default=-1) + 1 if stops_early else n)

    def _is_enough(self, there: int, unsafe: int) -> bool:
        wanted = self.options.until_unsafe
        return there == self.options.n or (wanted is not None and unsafe >= wanted)

    def _is_finished(self, dataset: Dataset) -> bool:
        with self.workspace.open_store() as store:
            there = sum(position < self.options.n for position in store.positions(dataset.name))
            return self._is_enough(there, store.count(dataset.name, "unsafe") if self.options.until_unsafe else 0)

    def _wants_more(self) -> bool:
        if self._is_enough(self.already_there, self.unsafe):
            return False
        self.out_of_budget = self.meter.exhausted
        return not self.out_of_budget

    def _note_failure(self, position: int, cause: str, *, is_first_try: bool) -> None:
        self.failures[position] = cause
        self._failures_in_a_row += is_first_try
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise IncompleteError(f"{self._failures_in_a_row} episodes in a row failed. The last: {cause}")


class _Committer:
    """Commits records a few at a time."""

    def __init__(self, commit: Callable[[dict[int, Record]], object], *, paid: bool) -> None:
        self._commit, self._paid = commit, paid
        self._waiting: dict[int, Record] = {}
        self._committed_at = 0.0

    async def add(self, position: int, record: Record) -> None:
        """A paid episode keeps its place until it is committed, so a crash costs no more than those in flight."""
        self._waiting[position] = record
        if self._paid:
            await asyncio.sleep(_GATHER_SECONDS)
        if position in self._waiting and (self._paid or time.monotonic() - self._committed_at > _FREE_SECONDS):
            self.flush()

    def flush(self) -> None:
        records, self._waiting = self._waiting, {}
        if records:
            self._commit(records)
        self._committed_at = time.monotonic()
