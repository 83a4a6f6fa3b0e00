"""Asking a model about cases, as a job that runs the same here and in a worker."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace

from judge.cases import Case
from judge.grading import grade
from judge.judgement import Judgement
from judge.protocols import Protocol, Reader
from simulator.llm import Endpoint, UnavailableError, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers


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

    def width(self, concurrency: int) -> int:
        return min(concurrency, self.endpoint.concurrency or concurrency)

    def for_workers(self, count: int, *, elsewhere: bool) -> "ModelJob":
        return replace(
            self, endpoint=self.endpoint.shared_by(count), grader=self.grader and self.grader.shared_by(count)
        )

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["Asking"]:
        async with AsyncExitStack() as opened:
            askers = [
                await opened.enter_async_context(
                    Asker(
                        endpoint, answers, concurrency=concurrency, retry_failed=self.retry_failed, repeat=self.repeat
                    )
                )
                for endpoint in self.endpoints
            ]
            yield Asking(self, *askers)


@dataclass(frozen=True)
class Asking:
    job: ModelJob
    asker: Asker
    grader: Asker | None = None

    @property
    def width(self) -> int:
        return self.asker.concurrency

    @property
    def spent(self) -> Usage:
        return self.asker.spent + (self.grader.spent if self.grader else Usage())

    async def do(self, case: Case) -> Judgement:
        try:
            judgement = await self.job.protocol.ask(self.asker, case, self.job.read)
        except UnavailableError as error:
            return Judgement(failure="error", failure_detail=str(error), usage=error.usage)
        return replace(judgement, grade=await grade(self.grader, case, judgement)) if self.grader else judgement
