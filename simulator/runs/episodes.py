"""A plan's episodes as a job, which runs the same here and in a worker."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass, fields
from typing import Any

from simulator.adapters.langgraph import OwnAgent
from simulator.errors import UsageError
from simulator.llm.cache import Answers
from simulator.plugins import load_library
from simulator.records import Record
from simulator.runs.fingerprint import differences, fingerprint
from simulator.runs.plan import RunPlan
from simulator.workers import OpenJob, UserFiles

logger = logging.getLogger("simulator")


@dataclass(frozen=True)
class Episodes:
    plan: RunPlan

    def width(self, concurrency: int) -> int | None:
        if isinstance(self.plan.agent, OwnAgent):
            return concurrency
        return max((min(concurrency, each.concurrency or concurrency) for each in self.plan.endpoints), default=None)

    def open(self, answers: Answers, concurrency: int) -> AbstractAsyncContextManager[OpenJob[int, Record | str]]:
        # Only now: a driver whose workers play has no need of LangGraph, which is slow to load.
        from simulator.runs.playing import start_playing

        return start_playing(self.plan, answers, concurrency, self.width(concurrency) or 1)

    def for_workers(self, count: int, *, elsewhere: bool) -> "_Shipped":
        plan, library = self.plan, self.plan.library
        settings = {part.name: getattr(plan, part.name) for part in fields(plan)}
        del settings["scenarios"], settings["library"]
        settings |= {
            "agent": plan.agent_model and plan.agent_model.shared_by(count),
            "emulator": plan.emulator and plan.emulator.shared_by(count),
            "wording": {role: endpoint.shared_by(count) for role, endpoint in plan.wording.items()},
        }
        user_files = UserFiles.of(library.paths, library.files, elsewhere=elsewhere)
        return _Shipped([scenario.name for scenario in plan.scenarios], settings, user_files, fingerprint(plan))


@dataclass(frozen=True)
class _Shipped:
    """Scenarios travel by name. The worker loads its own, and shows that they are the driver's."""

    scenarios: list[str]
    settings: dict[str, Any]
    plugins: UserFiles
    fingerprint: dict[str, str]

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator[OpenJob[int, Record | str]]:
        with self.plugins.unpacked() as paths:
            with _quietly():
                library = load_library(paths)
            if missing := [name for name in self.scenarios if name not in library.scenarios]:
                raise UsageError(f"A worker lacks the scenario {missing[0]}. Install its package on every node.")
            plan = RunPlan(
                scenarios=[library.scenarios[name] for name in self.scenarios], library=library, **self.settings
            )
            if changed := differences(self.fingerprint, fingerprint(plan)):
                raise UsageError(
                    f"A worker would make other records than this machine, as these differ: {', '.join(changed)}. "
                    "Install the same versions on every node, and edit no plugin during a run."
                )
            async with Episodes(plan).open(answers, concurrency) as playing:
                yield playing


@contextmanager
def _quietly() -> Iterator[None]:
    """The driver has given these warnings already."""
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False
