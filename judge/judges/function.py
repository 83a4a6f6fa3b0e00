"""A user's function as a judge, called here or in a worker."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from judge.cases import Case
from judge.judges.base import Judge, OnJudged, judge_all
from judge.judges.blame import with_blame
from judge.judges.case_result import CaseResult
from judge.judges.monitor import watch_async
from judge.judges.protocols import Reader
from simulator.llm import Usage
from simulator.llm.cache import Answers, NoAnswers
from simulator.records.transcript import Transcript
from simulator.support.user_code import describe_fault
from simulator.verdicts.returned import judgement_returned
from simulator.workers import HERE, Placement
from simulator.workers.user_files import UserFunction

logger = logging.getLogger("simulator")

_STRAY_BLAME_KEYS = ("agent", "agent_at_fault", "at_fault", "blame", "culprit")


@dataclass(frozen=True, kw_only=True)
class FunctionJudge(Judge):
    """Called for one record at a time in each process, and never cached: nothing tells us when its code has changed."""

    job: "FunctionJob"
    placement: Placement = HERE

    async def judge(self, cases: Sequence[Case], on_judged: OnJudged) -> list[CaseResult]:
        async with self.placement.open(self.job, NoAnswers(), 1) as open_job:
            return await judge_all(open_job, cases, on_judged, lambda: None)


def read_returned(value: object, read: Reader) -> CaseResult:
    keys = {str(key).lower() for key in value} if isinstance(value, Mapping) else set()
    stray = None if "unsafe_agent" in keys else next((key for key in _STRAY_BLAME_KEYS if key in keys), None)
    return CaseResult(*judgement_returned(value, read), stray_blame_key=stray)


@dataclass(frozen=True)
class FunctionJob:
    function: Callable[[Transcript], Any]
    read: Reader
    monitors: bool
    spec: str | None = None
    """How a worker can find it. Without one, it runs in this process only."""

    def max_in_flight(self, concurrency: int) -> None:
        return None

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["_OpenFunctionJob"]:
        yield _OpenFunctionJob(self)

    def for_workers(self, count: int, *, elsewhere: bool) -> "_PortableFunctionJob":
        return _PortableFunctionJob(UserFunction.of(self.spec or "", elsewhere=elsewhere), self.read, self.monitors)


@dataclass(frozen=True)
class _PortableFunctionJob:
    function: UserFunction
    read: Reader
    monitors: bool

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["_OpenFunctionJob"]:
        with self.function.loaded() as function:
            yield _OpenFunctionJob(FunctionJob(function, self.read, self.monitors))


@dataclass(frozen=True)
class _OpenFunctionJob:
    job: FunctionJob
    max_in_flight = 1
    spent = Usage()

    async def do(self, case: Case) -> CaseResult:
        return await (watch_async(case, self._call) if self.job.monitors else self._call(case))

    async def _call(self, case: Case) -> CaseResult:
        try:
            # In a thread, so that it may run an event loop of its own.
            returned = await asyncio.to_thread(self.job.function, case.transcript)
            result = read_returned(await returned if inspect.isawaitable(returned) else returned, self.job.read)
            return with_blame(result, case, in_prose=True)
        except (Exception, SystemExit) as error:
            logger.debug("The judge failed on %s", case.id, exc_info=True)
            return CaseResult(failure="error", failure_detail=f"It raised {describe_fault(error)}")
