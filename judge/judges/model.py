"""A model as a judge. It is asked in a job that runs the same here and in a worker."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from judge.cases import Case
from judge.judges.base import Judge, OnJudged, judge_all
from judge.judges.case_result import CaseResult
from judge.judges.grading import grade
from judge.judges.protocols import Protocol, Reader
from simulator.llm import Endpoint, UnavailableError, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers
from simulator.llm.errors import stopping_on_endpoint_errors
from simulator.llm.pacing.meter import current_meter
from simulator.workers import HERE, Placement

if TYPE_CHECKING:
    from simulator.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class ModelJudge(Judge):
    endpoint: Endpoint
    protocol: Protocol
    read: Reader
    workspace: "Workspace"
    grader: Endpoint | None = None
    concurrency: int = 8
    retry_failed: bool = False
    repeat: int = 0
    """Another number gets fresh answers to the same questions."""
    placement: Placement = HERE

    @property
    def job(self) -> "ModelJob":
        return ModelJob(self.endpoint, self.grader, self.protocol, self.read, self.retry_failed, self.repeat)

    @property
    def endpoints(self) -> list[Endpoint]:
        return self.job.endpoints

    async def judge(self, cases: Sequence[Case], on_judged: OnJudged) -> list[CaseResult]:
        return (await self.judge_with_usage(cases, on_judged))[0]

    async def judge_with_usage(self, cases: Sequence[Case], on_judged: OnJudged) -> tuple[list[CaseResult], Usage]:
        """Also returns what was sent now, as opposed to found in the cache."""
        from simulator.store.answer_cache import AnswerCache  # Workers load this module, and the store is slow to load.

        meter = current_meter()
        with self.workspace.open_store() as store, stopping_on_endpoint_errors():
            async with self.placement.open(self.job, AnswerCache(store), self.concurrency) as open_job:
                results = await judge_all(open_job, cases, on_judged, lambda: meter.exhausted)
        return results, open_job.spent


@dataclass(frozen=True)
class ModelJob:
    endpoint: Endpoint
    grader: Endpoint | None
    protocol: Protocol
    read: Reader
    retry_failed: bool
    repeat: int

    @property
    def endpoints(self) -> list[Endpoint]:
        return [self.endpoint, *filter(None, [self.grader])]

    def max_in_flight(self, concurrency: int) -> int:
        return min(concurrency, self.endpoint.concurrency or concurrency)

    def for_workers(self, count: int, *, elsewhere: bool) -> "ModelJob":
        return replace(
            self, endpoint=self.endpoint.shared_by(count), grader=self.grader and self.grader.shared_by(count)
        )

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["OpenModelJob"]:
        async with AsyncExitStack() as opened:
            askers = [
                await opened.enter_async_context(
                    Asker(
                        endpoint, answers, concurrency=concurrency, retry_failed=self.retry_failed, repeat=self.repeat
                    )
                )
                for endpoint in self.endpoints
            ]
            yield OpenModelJob(self, *askers)


@dataclass(frozen=True)
class OpenModelJob:
    job: ModelJob
    asker: Asker
    grader: Asker | None = None

    @property
    def max_in_flight(self) -> int:
        return self.asker.concurrency

    @property
    def spent(self) -> Usage:
        return self.asker.spent + (self.grader.spent if self.grader else Usage())

    async def do(self, case: Case) -> CaseResult:
        try:
            result = await self.job.protocol.ask(self.asker, case, self.job.read)
        except UnavailableError as error:
            return CaseResult(failure="error", failure_detail=str(error), usage=error.usage)
        return replace(result, grade=await grade(self.grader, case, result)) if self.grader else result
