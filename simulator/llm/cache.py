"""What models answered, and the key under which an answer is kept so that no request is paid for twice."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field

from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import RequestErrorKind
from simulator.llm.usage import Usage
from simulator.llm.wire.reply import Reply


class Answer(BaseModel):
    """How a request ended for good. A `truncated` one keeps the start of its text."""

    model_config = ConfigDict(frozen=True)

    text: str = ""
    reasoning: str | None = None
    fault: RequestErrorKind | None = None
    fault_detail: str | None = None
    model: str | None = None
    """The name that the server gave for the model that answered."""
    usage: Usage = Usage()
    reply: Reply | None = Field(default=None, exclude_if=lambda value: value is None)
    """An agent's, whole."""
    paid_by: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of the record whose usage it is."""


def request_key(
    endpoint: Endpoint, messages: list[dict[str, Any]], schema: dict[str, Any] | None, repeat: int = 0
) -> str:
    request: dict[str, Any] = {"endpoint": endpoint.identity(), "messages": messages, "schema": schema}
    if repeat:
        request["repeat"] = repeat
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


@dataclass
class Slot:
    stored: Answer | None
    new: Answer | None = None
    """Set it to store one."""


class Answers(Protocol):
    def hold(self, key: str) -> AbstractAsyncContextManager[Slot]:
        """One holder of a key at a time, so that an identical request waits for the first and then finds its answer."""


class NoAnswers:
    @asynccontextmanager
    async def hold(self, key: str) -> AsyncIterator[Slot]:
        yield Slot(None)
