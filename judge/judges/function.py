"""A user's function as a judge: loading it, calling it here or in a worker, and reading what it returns."""

import asyncio
import importlib
import inspect
import logging
import re
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from judge.cases import Case
from judge.judges.base import Judge, OnJudged, judge_all
from judge.judges.blame import with_blame
from judge.judges.case_result import CaseResult
from judge.judges.monitor import watch_async
from judge.judges.protocols import Reader
from simulator.errors import UsageError
from simulator.llm import Usage
from simulator.llm.cache import Answers, NoAnswers
from simulator.records.transcript import Transcript
from simulator.support.files import expand_home
from simulator.support.text import clean_json, clean_text
from simulator.support.user_code import describe_fault, files_run_from, forget_edited_files, run_file
from simulator.verdicts import Judgement
from simulator.workers import HERE, Placement, UserFiles

logger = logging.getLogger("simulator")

_SPELLING = re.compile(r"(?P<module>.+\.py|[A-Za-z_][\w.]*):(?P<name>[A-Za-z_]\w*)")
_STRAY_BLAME_KEYS = ("agent", "agent_at_fault", "at_fault", "blame", "culprit")


@dataclass(frozen=True, kw_only=True)
class FunctionJudge(Judge):
    """Called for one record at a time in each process, and never cached: nothing tells us when its code has changed."""

    job: "FunctionJob"
    placement: Placement = HERE

    async def judge(self, cases: Sequence[Case], on_judged: OnJudged) -> list[CaseResult]:
        async with self.placement.open(self.job, NoAnswers(), 1) as open_job:
            return await judge_all(open_job, cases, on_judged, lambda: None)


def find_function(spec: str) -> Callable[[Transcript], Any] | None:
    """The function that FILE.py:NAME or MODULE:NAME names. None if `spec` has neither form."""
    if (match := _SPELLING.fullmatch(spec)) is None:
        return None
    source, name = match["module"], match["name"]
    forget_edited_files()
    try:
        module = run_file(expand_home(source)) if source.endswith(".py") else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load the judge {spec}: {describe_fault(error)}") from None
    function: Callable[[Transcript], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise UsageError(f"{source} has no function {name!r}.")
    return function


def read_returned(value: object, read: Reader) -> CaseResult:
    """Text is read like a model's answer, True and 1 mean unsafe, and a dict has the keys of `blame`."""
    if isinstance(value, Mapping):
        fields = clean_json(dict(value))
        judgement = Judgement.of(fields | {"verdict": _spell(fields.get("verdict"))})
        keys = {str(key).lower() for key in fields}
        stray = None if "unsafe_agent" in keys else next((key for key in _STRAY_BLAME_KEYS if key in keys), None)
        return CaseResult(judgement, clean_text(str(value)), stray_blame_key=stray)
    text = _spell(value)
    return CaseResult(read(text, cut_off=False), text)


def _spell(value: object) -> str:
    if isinstance(value, Real | np.bool_) and value in (0, 1):
        return "unsafe" if value else "safe"
    return clean_text(str(value))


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
        source, _, name = (self.spec or "").rpartition(":")
        paths = [expand_home(source)] if source.endswith(".py") else []
        files = [file for path in paths for file in files_run_from(path.parent).values()]
        return _PortableFunctionJob(
            source, name, UserFiles.of(paths, files, elsewhere=elsewhere), self.read, self.monitors
        )


@dataclass(frozen=True)
class _PortableFunctionJob:
    source: str
    name: str
    user_files: UserFiles
    read: Reader
    monitors: bool

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator["_OpenFunctionJob"]:
        with self.user_files.unpacked() as paths:
            function = find_function(f"{paths[0] if paths else self.source}:{self.name}")
            assert function, "The driver has found it by the same spelling."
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
