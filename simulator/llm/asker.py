"""Asks a model through the cache. The server is not contacted until an answer is missing."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Self

from simulator.llm.cache import Answer, Answers, request_key
from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import EndpointError, RequestError, UnavailableError
from simulator.llm.model import Model
from simulator.llm.usage import Usage
from simulator.support.jsontext import Json, closed_object, parse_json_object


class Asker:
    """Open it with `async with`. With `retry_failed`, a stored filter block or overflow is asked once more.

    Each `repeat` number has answers of its own in the cache, so that one question can be put afresh.
    """

    def __init__(
        self, endpoint: Endpoint, answers: Answers, *, concurrency: int = 8, retry_failed: bool = False, repeat: int = 0
    ) -> None:
        self.endpoint = endpoint
        self.spent = Usage()
        """What this asker has sent to the server, as opposed to found in the cache."""
        self._model = Model(endpoint, concurrency=concurrency)
        self._answers = answers
        self._retry_failed = retry_failed
        self._repeat = repeat
        self._retried: set[str] = set()
        self._connecting = asyncio.Lock()
        self._connected = False
        self.outage: str | None = None
        """Why nothing more is sent."""
        self._closing = AsyncExitStack()

    @property
    def concurrency(self) -> int:
        return self._model.concurrency

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._closing.aclose()

    async def ask(self, messages: list[Json], *, schema: Json | None = None) -> Answer:
        """A failure that may pass raises UnavailableError, and one that needs other settings EndpointError.

        Once the server is gone or out of credit, nothing more is sent, but stored answers are still given.
        """
        key = request_key(self.endpoint, messages, schema, self._repeat)
        async with self._answers.hold(key) as slot:
            answer = slot.stored
            if answer is None or self._is_due_again(key, answer):
                slot.new = answer = await self._send(messages, schema)
                self.spent += answer.usage
                if answer.fault:
                    self._retried.add(key)
            return answer

    async def ask_for_object(self, question: str, keys: Mapping[str, Json]) -> Json:
        """`keys` has the schema of each. A reply that cannot be read is an empty object."""
        answer = await self.ask([{"role": "user", "content": question}], schema=closed_object(**keys))
        return {} if answer.fault else parse_json_object(answer.text) or {}

    async def has_answer(self, messages: list[Json], *, schema: Json | None = None) -> bool:
        """Asking would cost nothing."""
        key = request_key(self.endpoint, messages, schema, self._repeat)
        async with self._answers.hold(key) as slot:
            return slot.stored is not None and not self._is_due_again(key, slot.stored)

    def _is_due_again(self, key: str, answer: Answer) -> bool:
        return self._retry_failed and answer.fault in ("blocked", "context_overflow") and key not in self._retried

    async def _send(self, messages: list[Json], schema: Json | None) -> Answer:
        try:
            await self.connect(schema)
            reply = await self._model.complete(messages, schema=schema)
        except RequestError as error:
            return Answer(text=error.text, fault=error.kind, fault_detail=str(error), usage=error.usage)
        except EndpointError as error:
            if not error.resumable:
                raise
            self.outage = str(error)
            raise UnavailableError(self.outage, usage=error.usage) from None
        text = reply.text or reply.refusal or ""
        return Answer(text=text, reasoning=reply.reasoning, model=reply.model, usage=reply.usage)

    async def connect(self, schema: Json | None = None) -> None:
        """Try the endpoint with one small request, unless that has been done."""
        async with self._connecting:
            if self.outage:
                raise UnavailableError(self.outage)
            if not self._connected:
                async with AsyncExitStack() as opened:
                    await opened.enter_async_context(self._model)
                    self.spent += await self._model.check(schema=schema)
                    self._closing, self._connected = opened.pop_all(), True
