"""Takes one request through its attempts: adapting it, waiting, and trying again."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from typing import Protocol

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.meter import Meter
from simulator.llm.pacing.retries import RETRYABLE, RetryBudget
from simulator.llm.pacing.usage_recorder import UsageRecorder
from simulator.llm.pacing.watchdog import Watchdog
from simulator.llm.usage import Usage
from simulator.llm.wire import codec
from simulator.llm.wire.dialect import Dialect, names_cap
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.server_errors import Fault, Kind
from simulator.llm.wire.warnings import ModelWarnings


class Transport(Protocol):
    """Takes requests to a server, or to a user's chat model."""

    async def post(self, path: str, content: bytes, timeout: float) -> codec.HttpResponse: ...

    async def is_alive(self, timeout: float) -> bool: ...

    async def close(self) -> None: ...


@dataclass
class RunningUsage:
    """What a request has used so far, which counts however it ends."""

    usage: Usage = field(default_factory=Usage)


class Sender:
    """Sends the requests to one model while it is open, and keeps what they learn about its server."""

    def __init__(self, endpoint: Endpoint, transport: Transport, concurrency: int, meter: Meter) -> None:
        self.transport = transport
        self.limiter = meter.join(endpoint, concurrency)
        self.watchdog = Watchdog(transport.is_alive, endpoint.timeout, self.limiter.is_held)
        self.warnings = ModelWarnings(endpoint.spec)
        self.replied_at: float | None = None
        self._recorder = UsageRecorder(endpoint, self.limiter, meter.limits, self.warnings)
        # Chat models have no common way to take a schema.
        self._dialect = Dialect() if endpoint.chat_model is None else Dialect(format=None)

    async def ask(self, request: ModelRequest, retries: RetryBudget, spent: RunningUsage) -> Reply:
        """Raises the last Fault when nothing more can be done about it."""
        limit, replies_seen = self.limiter.concurrency, self.limiter.replies
        while True:
            async with limit.semaphore:
                dialect, size, cuts = self._dialect, limit.current, limit.cuts
                try:
                    reply = await self._attempt(request, dialect, retries.timeout, spent)
                except Fault as caught:
                    fault = caught
                    if fault.kind is Kind.RATE_LIMIT:
                        limit.refused(cuts)
                else:
                    self.limiter.replies += 1
                    limit.succeeded(cuts)
                    return reply
            if fault.kind in RETRYABLE:
                others_answered, replies_seen = self.limiter.replies > replies_seen, self.limiter.replies
                await self._wait(fault, retries.wait_after(fault, others_answered=others_answered))
            elif fault.kind is Kind.CROWDED and size > 1:
                self._cap_concurrency(size // 2)
            elif not self._adapt(request, dialect, fault):
                if not (request.trial_cap and fault.kind is Kind.REJECTED and names_cap(fault)):
                    raise fault
                request = replace(request, trial_cap=None)

    async def _attempt(self, request: ModelRequest, dialect: Dialect, timeout: float, spent: RunningUsage) -> Reply:
        path, body = codec.write(request, dialect)
        content = codec.encode(body)
        async with self._recorder.attempt(len(content), is_trial=bool(request.trial_cap)) as attempt:
            spent.usage += Usage(requests=1)
            started = time.monotonic()
            response = attempt.response = await self.transport.post(path, content, timeout)
        self.watchdog.heard(after=time.monotonic() - started)
        spent.usage += codec.read_tokens(response)
        try:
            reply = codec.read(response, request, dialect)
        except Fault as fault:
            if fault.kind in (Kind.BLOCKED, Kind.TRUNCATED):
                self.replied_at = time.monotonic()
            raise
        self.replied_at = time.monotonic()
        if not request.trial_cap:
            self.warnings.review(request, reply)
        return reply

    async def _wait(self, fault: Fault, seconds: float | None) -> None:
        if seconds is None:
            raise fault
        self.limiter.used.retries += 1
        if fault.kind is Kind.LOADING:
            self.warnings.warn("is loading its model. Waiting for it")
        if fault.kind is Kind.RATE_LIMIT or fault.wait:
            self.limiter.pause.extend(seconds)
            return
        self.limiter.retrying += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self.limiter.retrying -= 1

    def _adapt(self, request: ModelRequest, used: Dialect, fault: Fault) -> bool:
        adapted = used.adapt(request, fault, untried=self.replied_at is None)
        if adapted is None:
            return False
        # If another request changed the dialect meanwhile, try that before changing it further.
        if used is self._dialect:
            self._dialect, warning = adapted
            if warning:
                self.warnings.warn(warning)
        return True

    def _cap_concurrency(self, ceiling: int) -> None:
        """The slots of llama.cpp share one cache, and all their requests fail when it is full."""
        self.limiter.used.retries += 1
        self.limiter.concurrency.cap(ceiling)
        self.warnings.warn("ran out of context for its parallel requests, so fewer are sent at a time")
