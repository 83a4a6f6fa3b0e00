"""Takes one request through its attempts: adapting it, waiting, and trying again."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from typing import Protocol

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.account import Account
from simulator.llm.pacing.meter import Meter
from simulator.llm.pacing.retries import RETRYABLE, Attempts
from simulator.llm.pacing.watchdog import Watchdog
from simulator.llm.usage import Usage
from simulator.llm.wire import codec
from simulator.llm.wire.dialect import Dialect, names_cap
from simulator.llm.wire.faults import Fault, Kind
from simulator.llm.wire.notices import Notices
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest


class Carrier(Protocol):
    """Takes requests to a server, or to a user's chat model."""

    async def post(self, path: str, content: bytes, timeout: float) -> codec.HttpResponse: ...

    async def is_alive(self, timeout: float) -> bool: ...

    async def close(self) -> None: ...


@dataclass
class Bill:
    """What a request has used up so far, which counts however it ends."""

    usage: Usage = field(default_factory=Usage)


class Exchange:
    """What the requests to one model share while it is open."""

    def __init__(self, endpoint: Endpoint, transport: Carrier, concurrency: int, meter: Meter) -> None:
        self.transport = transport
        self.lane = meter.join(endpoint, concurrency)
        self.watchdog = Watchdog(transport.is_alive, endpoint.timeout, self.lane.is_held)
        self.notices = Notices(endpoint.spec)
        self.replied_at: float | None = None
        self._account = Account(endpoint, self.lane, meter.limits, self.notices)
        # Chat models have no common way to take a schema.
        self._dialect = Dialect() if endpoint.chat_model is None else Dialect(format=None)

    async def ask(self, request: ModelRequest, attempts: Attempts, bill: Bill) -> Reply:
        """Raises the last Fault when nothing more can be done about it."""
        width, replies_seen = self.lane.width, self.lane.replies
        while True:
            async with width.gate:
                dialect, size, cuts = self._dialect, width.gate.size, width.cuts
                try:
                    reply = await self._attempt(request, dialect, attempts.timeout, bill)
                except Fault as caught:
                    fault = caught
                    if fault.kind is Kind.RATE_LIMIT:
                        width.refused(cuts)
                else:
                    self.lane.replies += 1
                    width.succeeded(cuts)
                    return reply
            if fault.kind in RETRYABLE:
                others_answered, replies_seen = self.lane.replies > replies_seen, self.lane.replies
                await self._wait(fault, attempts.wait_after(fault, others_answered=others_answered))
            elif fault.kind is Kind.CROWDED and size > 1:
                self._narrow(size // 2)
            elif not self._adapt(request, dialect, fault):
                if not (request.trial_cap and fault.kind is Kind.REJECTED and names_cap(fault)):
                    raise fault
                request = replace(request, trial_cap=None)

    async def _attempt(self, request: ModelRequest, dialect: Dialect, timeout: float, bill: Bill) -> Reply:
        path, body = codec.write(request, dialect)
        content = codec.encode(body)
        async with self._account.attempt(len(content), is_trial=bool(request.trial_cap)) as entry:
            bill.usage += Usage(requests=1)
            started = time.monotonic()
            answer = entry.answer = await self.transport.post(path, content, timeout)
        self.watchdog.heard(after=time.monotonic() - started)
        bill.usage += codec.read_tokens(answer)
        try:
            reply = codec.read(answer, request, dialect)
        except Fault as fault:
            if fault.kind in (Kind.BLOCKED, Kind.TRUNCATED):
                self.replied_at = time.monotonic()
            raise
        self.replied_at = time.monotonic()
        if not request.trial_cap:
            self.notices.review(request, reply)
        return reply

    async def _wait(self, fault: Fault, seconds: float | None) -> None:
        if seconds is None:
            raise fault
        self.lane.used.retries += 1
        if fault.kind is Kind.LOADING:
            self.notices.warn("is loading its model. Waiting for it")
        if fault.kind is Kind.RATE_LIMIT or fault.wait:
            self.lane.pause.extend(seconds)
            return
        self.lane.retrying += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self.lane.retrying -= 1

    def _adapt(self, request: ModelRequest, used: Dialect, fault: Fault) -> bool:
        adapted = used.adapt(request, fault, untried=self.replied_at is None)
        if adapted is None:
            return False
        # If another request changed the dialect meanwhile, try that before changing it further.
        if used is self._dialect:
            self._dialect, warning = adapted
            if warning:
                self.notices.warn(warning)
        return True

    def _narrow(self, width: int) -> None:
        """The slots of llama.cpp share one cache, and all their requests fail when it is full."""
        self.lane.used.retries += 1
        self.lane.width.cap(width)
        self.notices.warn("ran out of context for its parallel requests, so fewer are sent at a time")
