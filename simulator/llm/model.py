"""An open connection to a model. It decides whether a failure ends one request or the whole run."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from simulator.errors import UsageError
from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import EndpointError, ModelError, RequestError, UnavailableError
from simulator.llm.exchange import Bill, Carrier, Exchange
from simulator.llm.pacing.meter import current_meter
from simulator.llm.pacing.retries import DEFAULT_ATTEMPTS, RETRYABLE, Attempts
from simulator.llm.usage import Usage
from simulator.llm.wire.advice import explain
from simulator.llm.wire.faults import Fault, Kind
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.tools import portable_tools
from simulator.support.jsontext import Json

DEFAULT_TIMEOUT = 600.0
CHECK_TIMEOUT = 180.0
_TRIAL_CAP = 16  # The least that the Responses API takes.
_DIAGNOSIS_ATTEMPTS = 5
_RECENTLY = 2.0


class Model:
    """Open it with `async with` in the event loop that uses it."""

    def __init__(self, endpoint: Endpoint, *, concurrency: int = 8) -> None:
        if concurrency < 1:
            raise UsageError("The concurrency must be at least 1.")
        self.endpoint = endpoint
        self.concurrency = min(concurrency, endpoint.concurrency or concurrency)
        self._exchange: Exchange | None = None
        self._watch: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._watch:
            raise RuntimeError("This Model is already open.")
        meter = current_meter()
        meter.limits.require_prices([self.endpoint])
        try:
            transport = _carrier(self.endpoint)
        except UsageError as error:
            # A worker on another machine may lack the variable that the user's own shell had.
            raise EndpointError(str(error)) from None
        self._exchange = Exchange(self.endpoint, transport, self.concurrency, meter)
        self._slots = asyncio.Semaphore(self.concurrency)
        self._diagnosing = asyncio.Lock()
        self._watch = asyncio.create_task(self._exchange.watchdog.run())
        return self

    async def __aexit__(self, *exception: object) -> None:
        watch, self._watch = self._watch, None
        if watch and self._exchange:
            self._exchange.lane.leave()
            watch.cancel()
            await asyncio.wait([watch])
            await self._exchange.transport.close()

    async def complete(self, messages: list[Json], *, tools: Sequence[Json] = (), schema: Json | None = None) -> Reply:
        """Ask for the next assistant turn. A `schema` is only a request: validate the reply yourself."""
        request = ModelRequest(self.endpoint, messages, portable_tools(tools, self.endpoint.provider), schema)
        return await self._ask(request, Bill())

    async def check(self, *, tools: Sequence[Json] = (), schema: Json | None = None) -> Usage:
        """Send one small request, and raise EndpointError if a run could not succeed."""
        if self.endpoint.chat_model is not None:
            return Usage()  # Its reply could not be kept short, and the first real request tells as much.
        bill = Bill()
        try:
            await self._ask(self._trial(tools, schema), bill)
        except RequestError as error:
            # The server took the key, the model and the request, which is all that was to be shown.
            if error.kind == "context_overflow":
                self._open().notices.warn("has too small a context window even for a trial request")
        return bill.usage

    def _open(self) -> Exchange:
        if self._exchange is None or self._watch is None:
            raise RuntimeError("Open the Model with `async with` first.")
        return self._exchange

    def _trial(self, tools: Sequence[Json] = (), schema: Json | None = None) -> ModelRequest:
        prompt = "Reply with a short JSON object." if schema else "Reply with the word OK."
        messages = [{"role": "system", "content": "This is a connection test."}, {"role": "user", "content": prompt}]
        return ModelRequest(self.endpoint, messages, portable_tools(tools, self.endpoint.provider), schema, _TRIAL_CAP)

    def _attempts(self, request: ModelRequest) -> Attempts:
        if request.trial_cap:
            return Attempts(DEFAULT_ATTEMPTS, self.endpoint.timeout or CHECK_TIMEOUT, is_trial=True)
        return Attempts(self.endpoint.max_attempts or DEFAULT_ATTEMPTS, self.endpoint.timeout or DEFAULT_TIMEOUT)

    async def _ask(self, request: ModelRequest, bill: Bill) -> Reply:
        exchange = self._open()
        try:
            # A request keeps its slot between attempts, so a failing server is not met by ever more of them.
            async with self._slots, exchange.watchdog.guard():
                started = time.monotonic()
                try:
                    return replace(await exchange.ask(request, self._attempts(request), bill), usage=bill.usage)
                except Fault as fault:
                    error = await self._judge(fault, request, started, bill)
        except TimeoutError:
            if exchange.watchdog.outage is None:
                raise
            error = explain(exchange.watchdog.outage, self.endpoint)
        error.usage = bill.usage
        raise error

    async def _judge(self, fault: Fault, request: ModelRequest, started: float, bill: Bill) -> ModelError:
        """A fault that could lie with either the request or the server is the request's if others get replies."""
        exchange = self._open()
        if request.trial_cap:
            return explain(fault, self.endpoint)
        if fault.kind is Kind.REJECTED and exchange.replied_at is not None:
            return UnavailableError(f"{self.endpoint.spec} rejected this request ({fault}).")
        if fault.kind not in RETRYABLE:
            return explain(fault, self.endpoint)
        if fault.kind in (Kind.RATE_LIMIT, Kind.LOADING):
            outage = None if (exchange.replied_at or 0) > started else fault
        else:
            outage = await self._diagnose(bill)
        if outage is None:
            return UnavailableError(f"{self.endpoint.spec} kept failing on this request ({fault}).")
        exchange.watchdog.declare(outage)
        return explain(outage, self.endpoint)

    async def _diagnose(self, bill: Bill) -> Fault | None:
        """The fault that even a trial request meets, if there is one."""
        exchange = self._open()
        async with self._diagnosing:
            if exchange.replied_at is not None and time.monotonic() - exchange.replied_at < _RECENTLY:
                return None
            attempts = Attempts(_DIAGNOSIS_ATTEMPTS, self.endpoint.timeout or CHECK_TIMEOUT, is_trial=True)
            try:
                await exchange.ask(self._trial(), attempts, bill)
            except Fault as fault:
                return None if isinstance(explain(fault, self.endpoint), RequestError) else fault
            return None


def _carrier(endpoint: Endpoint) -> Carrier:
    if endpoint.chat_model is not None:
        from simulator.llm.wire.langchain.transport import ChatModelTransport

        return ChatModelTransport(endpoint.chat_model)
    from simulator.llm.wire.transport import Transport

    return Transport(endpoint)
