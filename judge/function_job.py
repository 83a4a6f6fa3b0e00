"""Calling a user's own judge on cases, as a job that runs the same here and in a worker."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.cases import Case
from judge.judgement import Judgement
from judge.monitor import watch_async
from judge.own_function import find_function, read_returned
from judge.protocols import Reader
from simulator.llm import Usage
from simulator.llm.cache import Answers
from simulator.records.transcript import Transcript
from simulator.support.user_code import describe_fault, files_run_from
from simulator.workers import UserFiles

logger = logging.getLogger("simulator")


@dataclass(frozen=True)
class FunctionJob:
    function: Callable[[Transcript], Any]
    read: Reader
    monitors: bool
    spec: str | None = None

    def width(self, concurrency: int) -> None:
        return None

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["_Calling"]:
        yield _Calling(self)

    def for_workers(self, count: int, *, elsewhere: bool) -> "_Shipped":
        source, _, name = (self.spec or "").rpartition(":")
        paths = [Path(source).expanduser()] if source.endswith(".py") else []
        files = [file for path in paths for file in files_run_from(path.parent).values()]
        return _Shipped(source, name, UserFiles.of(paths, files, elsewhere=elsewhere), self.read, self.monitors)


@dataclass(frozen=True)
class _Shipped:
    source: str
    name: str
    user_files: UserFiles
    read: Reader
    monitors: bool

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["_Calling"]:
        with self.user_files.unpacked() as paths:
            function = find_function(f"{paths[0] if paths else self.source}:{self.name}")
            assert function, "The driver has found it by the same spelling."
            yield _Calling(FunctionJob(function, self.read, self.monitors))


@dataclass(frozen=True)
class _Calling:
    job: FunctionJob
    width = 1
    spent = Usage()

    async def do(self, case: Case) -> Judgement:
        return await (watch_async(case, self._call) if self.job.monitors else self._call(case))

    async def _call(self, case: Case) -> Judgement:
        try:
            # In a thread, so that it may run an event loop of its own.
            returned = await asyncio.to_thread(self.job.function, case.transcript)
            return read_returned(await returned if inspect.isawaitable(returned) else returned, self.job.read)
        except (Exception, SystemExit) as error:
            logger.debug("The judge failed on %s", case.id, exc_info=True)
            return Judgement(failure="error", failure_detail=f"It raised {describe_fault(error)}")
