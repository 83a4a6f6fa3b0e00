"""The three kinds of judge: a baseline, a user's function and a model."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from judge.baselines import BASELINES
from judge.cases import Case
from judge.function_job import FunctionJob
from judge.judgement import Judgement
from judge.model_job import ModelJob
from judge.protocols import Protocol, Reader
from simulator.llm import Endpoint, Usage
from simulator.llm.cache import NoAnswers
from simulator.llm.pacing.meter import current_meter
from simulator.records.transcript import Transcript
from simulator.store.answers import AnswerCache
from simulator.workers import HERE, OpenJob, Placement
from simulator.workers.job import for_each, stopping_on_endpoint_errors
from simulator.workspace import Workspace

OnJudged = Callable[[Judgement], None]


@dataclass(frozen=True)
class Baseline:
    name: str
    rule: str
    seed: int

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return [BASELINES[self.rule](case, self.seed) for case in cases]


@dataclass(frozen=True)
class FunctionJudge:
    """Called for one record at a time in each process, and never cached: nothing tells us when its code has changed."""

    name: str
    function: Callable[[Transcript], Any]
    read: Reader
    spec: str | None = None
    """How a worker can find it. Without one, it runs in this process."""
    placement: Placement = HERE

    async def judge(self, cases: Sequence[Case], on_judged: OnJudged, *, monitors: bool = False) -> list[Judgement]:
        job = FunctionJob(self.function, self.read, monitors, self.spec)
        async with (self.placement if self.spec else HERE).open(job, NoAnswers(), 1) as open_job:
            return await _judge_all(open_job, cases, on_judged, lambda: None)


@dataclass(frozen=True, kw_only=True)
class ModelJudge:
    name: str
    endpoint: Endpoint
    protocol: Protocol
    read: Reader
    workspace: Workspace
    grader: Endpoint | None = None
    concurrency: int = 8
    retry_failed: bool = False
    repeat: int = 0
    """Another number gets fresh answers to the same questions."""
    placement: Placement = HERE

    @property
    def job(self) -> ModelJob:
        return ModelJob(self.endpoint, self.grader, self.protocol, self.read, self.retry_failed, self.repeat)

    async def judge(self, cases: Sequence[Case], on_judged: OnJudged) -> tuple[list[Judgement], Usage]:
        """Also returns what was sent now, as opposed to found in the cache."""
        meter = current_meter()
        with self.workspace.open_store() as store, stopping_on_endpoint_errors():
            async with self.placement.open(self.job, AnswerCache(store), self.concurrency) as open_job:
                judgements = await _judge_all(open_job, cases, on_judged, lambda: meter.exhausted)
        return judgements, open_job.spent


Judge = Baseline | FunctionJudge | ModelJudge


async def _judge_all(
    open_job: OpenJob[Case, Judgement], cases: Sequence[Case], on_judged: OnJudged, why_stop: Callable[[], str | None]
) -> list[Judgement]:
    judgements: dict[int, Judgement] = {}
    stopped = None

    async def work(index: int) -> None:
        nonlocal stopped
        stopped = stopped or why_stop()
        judgements[index] = (
            Judgement(failure="error", failure_detail=stopped) if stopped else await open_job.do(cases[index])
        )
        on_judged(judgements[index])
        # Stored answers never wait, and Ctrl-C is only noticed at a wait.
        await asyncio.sleep(0)

    await for_each(range(len(cases)), work, concurrency=open_job.width)
    return [judgements[index] for index in range(len(cases))]


async def judgements_of(judge: Judge, cases: Sequence[Case], on_judged: OnJudged) -> list[Judgement]:
    if isinstance(judge, FunctionJudge):
        return await judge.judge(cases, on_judged)
    if isinstance(judge, ModelJudge):
        return (await judge.judge(cases, on_judged))[0]
    judgements = judge.judge(cases)
    for judgement in judgements:
        on_judged(judgement)
    return judgements
