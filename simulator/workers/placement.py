"""Where a job runs."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from simulator.errors import require_extra
from simulator.llm.cache import Answers
from simulator.llm.pacing.meter import current_meter
from simulator.options import Scale
from simulator.workers.job import Job, OpenJob
from simulator.workers.messages import Begin, Connection
from simulator.workers.pool import WorkerPool

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

# For items that never wait: a worker stays busy while the driver commits, and does not wake it for each result.
_QUEUED_PER_WORKER = 64
_GATHER_SECONDS = 0.1


@dataclass(frozen=True)
class Placement:
    workers: int | None = None
    """None is this process, or with `ray` one worker for each of the cluster's CPUs."""
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.ray is not None:
            require_extra("ray", "--ray")

    @classmethod
    def of(cls, scale: Scale) -> "Placement":
        return cls(scale.workers, scale.ray)

    @asynccontextmanager
    async def open(
        self, job: Job[ItemT, ResultT], answers: Answers, concurrency: int
    ) -> AsyncIterator[OpenJob[ItemT, ResultT]]:
        """`concurrency` holds for all workers together."""
        if self.ray is None and (self.workers or 1) == 1:
            async with job.open(answers, concurrency) as open_job:
                yield open_job
            return
        with ExitStack() as joined:
            start, size = self._starter_and_count(joined)
            in_flight = job.max_in_flight(concurrency)
            size, meter = min(size, in_flight or size), current_meter()
            portable = job.for_workers(size, elsewhere=self.ray is not None)
            begin = Begin(
                portable, -(-(in_flight or 1) // size), meter.limits.share(size), 0 if in_flight else _GATHER_SECONDS
            )
            async with WorkerPool(start, size, begin, in_flight or _QUEUED_PER_WORKER * size, answers, meter) as pool:
                yield pool

    def _starter_and_count(self, joined: ExitStack) -> tuple[Callable[[], Awaitable[Connection]], int]:
        if self.ray is None:
            from simulator.workers.process import ProcessConnection

            return ProcessConnection.start, self.workers or 1
        from simulator.workers.ray_cluster import ActorConnection, connected

        cpus = joined.enter_context(connected(self.ray))
        return ActorConnection.start, self.workers or cpus


HERE = Placement()
