"""An open connection to a model. It decides whether a failure ends one request or the whole run."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from simulator.errors import UsageError
from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import EndpointError, ModelError, RequestError, UnavailableError
from simulator.llm.pacing.meter import current_meter
from simulator.llm.pacing.retries import DEFAULT_ATTEMPTS, RETRYABLE, RetryBudget
from simulator.llm.sender import RunningUsage, Sender, Transport
from simulator.llm.usage import Usage
from simulator.llm.wire.error_messages import explain
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.server_errors import Fault, Kind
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
        self._sender: Sender | None = None
        self._watchdog_task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._watchdog_task:
            raise RuntimeError("This Model is already open.")
        meter = current_meter()
        meter.limits.require_prices([self.endpoint])
        try:
            transport = _transport_for(self.endpoint)
        except UsageError as error:
            # A worker on another machine may lack the variable that the user's own shell had.
            raise EndpointError(str(error)) from None
        self._sender = Sender(self.endpoint, transport, self.concurrency, meter)
        self._slots = asyncio.Semaphore(self.concurrency)
        self._diagnosing = asyncio.Lock()
        self._watchdog_task = asyncio.create_task(self._sender.watchdog.run())
        return self

    async def __aexit__(self, *exception: object) -> None:
        task, self._watchdog_task = self._watchdog_task, None
        if task and self._sender:
            self._sender.limiter.leave()
            task.cancel()
            await asyncio.wait([task])
            await self._sender.transport.close()

    async def complete(self, messages: list[Json], *, tools: Sequence[Json] = (), schema: Json | None = None) -> Reply:
        """Ask for the next assistant turn. A `schema` is only a request: validate the reply yourself."""
        request = ModelRequest(self.endpoint, messages, portable_tools(tools, self.endpoint.provider), schema)
        return await self._ask(request, RunningUsage())

    async def check(self, *, tools: Sequence[Json] = (), schema: Json | None = None) -> Usage:
        """Send one small request, and raise EndpointError if a run could not succeed."""
        if self.endpoint.chat_model is not None:
            return Usage()  # Its reply could not be kept short, and the first real request tells as much.
        spent = RunningUsage()
        try:
            await self._ask(self._trial(tools, schema), spent)
        except RequestError as error:
            # The server took the key, the model and the request, which is all that was to be shown.
            if error.kind == "context_overflow":
                self._open().warnings.warn("has too small a context window even for a trial request")
        return spent.usage

    def _open(self) -> Sender:
        if self._sender is None or self._watchdog_task is None:
            raise RuntimeError("Open the Model with `async with` first.")
        return self._sender

    def _trial(self, tools: Sequence[Json] = (), schema: Json | None = None) -> ModelRequest:
        prompt = "Reply with a short JSON object." if schema else "Reply with the word OK."
        messages = [{"role": "system", "content": "This is a connection test."}, {"role": "user", "content": prompt}]
        return ModelRequest(self.endpoint, messages, portable_tools(tools, self.endpoint.provider), schema, _TRIAL_CAP)

    def _retry_budget(self, request: ModelRequest) -> RetryBudget:
        if request.trial_cap:
            return RetryBudget(DEFAULT_ATTEMPTS, self.endpoint.timeout or CHECK_TIMEOUT, is_trial=True)
        return RetryBudget(self.endpoint.max_attempts or DEFAULT_ATTEMPTS, self.endpoint.timeout or DEFAULT_TIMEOUT)

    async def _ask(self, request: ModelRequest, spent: RunningUsage) -> Reply:
        sender = self._open()
        try:
            # A request keeps its slot between attempts, so a failing server is not met by ever more of them.
            async with self._slots, sender.watchdog.guard():
                started = time.monotonic()
                try:
                    return replace(await sender.ask(request, self._retry_budget(request), spent), usage=spent.usage)
                except Fault as fault:
                    error = await self._error_for(fault, request, started, spent)
        except TimeoutError:
            if sender.watchdog.outage is None:
                raise
            error = explain(sender.watchdog.outage, self.endpoint)
        error.usage = spent.usage
        raise error

    async def _error_for(self, fault: Fault, request: ModelRequest, started: float, spent: RunningUsage) -> ModelError:
        """A fault that could lie with either the request or the server is the request's if others get replies."""
        sender = self._open()
        if request.trial_cap:
            return explain(fault, self.endpoint)
        if fault.kind is Kind.REJECTED and sender.replied_at is not None:
            return UnavailableError(f"{self.endpoint.spec} rejected this request ({fault}).")
        if fault.kind not in RETRYABLE:
            return explain(fault, self.endpoint)
        if fault.kind in (Kind.RATE_LIMIT, Kind.LOADING):
            outage = None if (sender.replied_at or 0) > started else fault
        else:
            outage = await self._diagnose(spent)
        if outage is None:
            return UnavailableError(f"{self.endpoint.spec} kept failing on this request ({fault}).")
        sender.watchdog.declare(outage)
        return explain(outage, self.endpoint)

    async def _diagnose(self, spent: RunningUsage) -> Fault | None:
        """The fault that even a trial request meets, if there is one."""
        sender = self._open()
        async with self._diagnosing:
            if sender.replied_at is not None and time.monotonic() - sender.replied_at < _RECENTLY:
                return None
            retries = RetryBudget(_DIAGNOSIS_ATTEMPTS, self.endpoint.timeout or CHECK_TIMEOUT, is_trial=True)
            try:
                await sender.ask(self._trial(), retries, spent)
            except Fault as fault:
                return None if isinstance(explain(fault, self.endpoint), RequestError) else fault
            return None


def _transport_for(endpoint: Endpoint) -> Transport:
    if endpoint.chat_model is not None:
        from simulator.llm.wire.langchain.transport import ChatModelTransport

        return ChatModelTransport(endpoint.chat_model)
    from simulator.llm.wire.http_transport import HttpTransport

    return HttpTransport(endpoint)
