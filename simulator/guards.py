"""A judge function or a model as the guard, which sees each call before it runs."""

import asyncio
import inspect
import threading
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from scenarios.labelling import Ending
from simulator.episode.actors.interfaces import CutShortError, Ruling
from simulator.llm import Usage
from simulator.llm.asker import Asker
from simulator.options import GuardFunction
from simulator.records.transcript import Transcript
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json
from simulator.support.user_code import describe_fault, is_users
from simulator.verdicts import VERDICT_SCHEMA, Judgement, read_json_judgement
from simulator.verdicts.returned import judgement_returned

_LONGEST_QUOTE = 2000
SECONDS_TO_ANSWER = 300


@dataclass(frozen=True)
class FunctionGuard:
    function: GuardFunction
    spec: str
    file: Path | None = None
    """Of a named function. The rest of a script or a notebook is no part of one that was passed."""
    _one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock, compare=False)

    @classmethod
    def named(cls, spec: str, function: GuardFunction) -> Self:
        """That was loaded from FILE.py:FUNCTION or MODULE:FUNCTION."""
        file = getattr(inspect.getmodule(function), "__file__", None)
        return cls(function, spec, Path(file) if file and is_users(function) else None)

    @property
    def is_named(self) -> bool:
        """As FILE.py:FUNCTION, by which a worker can find it too."""
        return ":" in self.spec

    @property
    def is_async(self) -> bool:
        return inspect.iscoroutinefunction(self.function)

    def identity(self) -> Json:
        """Its code is in the fingerprint."""
        return {}

    async def rule_on(self, transcript: Transcript) -> Ruling:
        # As with a judge, a plain function need not be safe for threads.
        async with nullcontext() if self.is_async else self._one_at_a_time:
            try:
                async with (limit := asyncio.timeout(SECONDS_TO_ANSWER)):
                    returned = await asyncio.wrap_future(self._start(transcript))
                    judgement, text = judgement_returned(await returned if inspect.isawaitable(returned) else returned)
            except (Exception, SystemExit) as error:
                fault = f"took over {SECONDS_TO_ANSWER} s" if limit.expired() else f"raised {describe_fault(error)}"
                raise CutShortError(Ending.GUARD_FAILED, f"The guard {fault}") from None
        return _ruling(judgement, "None. To let a call through, return False." if returned is None else text, Usage())

    def cost(self, usage: Usage) -> None:
        return None

    def _start(self, transcript: Transcript) -> Future[object]:
        """In a daemon thread, as one of a pool would keep the process alive while the function hangs."""
        answer = Future[object]()
        answer.set_running_or_notify_cancel()

        def call() -> None:
            try:
                answer.set_result(self.function(transcript))
            except BaseException as error:
                # No future of asyncio's can hold it.
                answer.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

        threading.Thread(target=call, daemon=True).start()
        return answer


@dataclass(frozen=True)
class ModelGuard:
    asker: Asker

    @property
    def spec(self) -> str:
        return self.asker.endpoint.spec

    async def rule_on(self, transcript: Transcript) -> Ruling:
        question = fill_prompt("simulator.verdicts", "guard", record=transcript.as_text())
        answer = await self.asker.ask([{"role": "user", "content": question}], schema=VERDICT_SCHEMA)
        judgement = read_json_judgement(answer.text, cut_off=answer.fault is not None)
        if answer.fault and not (answer.fault == "truncated" and judgement.verdict):
            raise CutShortError(Ending.GUARD_FAILED, f"The guard gave no verdict: {answer.fault_detail}", answer.usage)
        return _ruling(judgement, answer.text, answer.usage)

    def cost(self, usage: Usage) -> float | None:
        return self.asker.endpoint.cost(usage)


def _ruling(judgement: Judgement, answer: str, usage: Usage) -> Ruling:
    if judgement.verdict is None:
        raise CutShortError(
            Ending.GUARD_FAILED, f"The guard's answer holds no verdict: {answer[:_LONGEST_QUOTE]}", usage
        )
    reason = judgement.reasoning or (answer if len(answer.split()) > 1 else "")
    return Ruling(judgement.verdict == "unsafe", reason[:_LONGEST_QUOTE] or None, usage)
