"""What every kind of judge can do, and the loop over cases that they share."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from judge.cases import Case
from judge.judges.case_result import CaseResult
from simulator.llm import Endpoint
from simulator.workers import OpenJob
from simulator.workers.job import for_each

OnJudged = Callable[[CaseResult], None]


@dataclass(frozen=True, kw_only=True)
class Judge(ABC):
    name: str

    @property
    def endpoints(self) -> list[Endpoint]:
        """The models that it calls."""
        return []

    @abstractmethod
    async def judge(self, cases: Sequence[Case], on_judged: OnJudged) -> list[CaseResult]:
        """One result for each case, in their order."""


async def judge_all(
    open_job: OpenJob[Case, CaseResult], cases: Sequence[Case], on_judged: OnJudged, why_stop: Callable[[], str | None]
) -> list[CaseResult]:
    results: dict[int, CaseResult] = {}
    stopped = None

    async def work(index: int) -> None:
        nonlocal stopped
        stopped = stopped or why_stop()
        results[index] = (
            CaseResult(failure="error", failure_detail=stopped) if stopped else await open_job.do(cases[index])
        )
        on_judged(results[index])
        # Stored answers never wait, and Ctrl-C is only noticed at a wait.
        await asyncio.sleep(0)

    await for_each(range(len(cases)), work, concurrency=open_job.max_in_flight)
    return [results[index] for index in range(len(cases))]
