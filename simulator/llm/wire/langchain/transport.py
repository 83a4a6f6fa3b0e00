"""Puts one request to a chat model, and says what its exceptions mean."""

import asyncio
import json
from collections.abc import Sequence
from typing import Any

from langchain_core import exceptions
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from simulator.llm.wire.codec import HttpResponse
from simulator.llm.wire.langchain.identity import secrets_of
from simulator.llm.wire.langchain.messages import as_completion, as_langchain
from simulator.llm.wire.redaction import redact, spellings
from simulator.llm.wire.server_errors import Fault, Kind, classify
from simulator.support.user_code import describe_fault

_KINDS: dict[type[Exception], Kind] = {
    exceptions.ContextOverflowError: Kind.CONTEXT_OVERFLOW,
    exceptions.ModelRefusalError: Kind.BLOCKED,
    exceptions.ModelAuthenticationError: Kind.KEY,
    exceptions.ModelPermissionDeniedError: Kind.FORBIDDEN,
    exceptions.ModelNotFoundError: Kind.MODEL,
    exceptions.ModelRateLimitError: Kind.RATE_LIMIT,
    exceptions.ModelTimeoutError: Kind.TIMEOUT,
    exceptions.ModelConnectionError: Kind.UNREACHABLE,
    exceptions.ModelAPIError: Kind.TRANSIENT,
    exceptions.IncompleteStreamError: Kind.TRANSIENT,
    TimeoutError: Kind.TIMEOUT,
    ConnectionError: Kind.UNREACHABLE,
}


class ChatModelTransport:
    def __init__(self, model: BaseChatModel) -> None:
        self._model = model
        self._secrets = spellings(secrets_of(model))

    async def post(self, path: str, content: bytes, timeout: float) -> HttpResponse:
        body = json.loads(content)
        try:
            async with asyncio.timeout(timeout):
                reply = await self._with_tools(body.get("tools")).ainvoke(as_langchain(body["messages"]))
            return HttpResponse(200, {}, as_completion(reply))
        except Exception as error:
            fault = error if isinstance(error, Fault) else fault_of(error, self._secrets)
        # Raised out here, since the provider's exception may hold the key and must not be chained to ours.
        raise fault

    def _with_tools(self, tools: list[Any] | None) -> Runnable[Any, Any]:
        try:
            return self._model.bind_tools(tools) if tools else self._model
        except NotImplementedError:
            raise Fault(Kind.NO_TOOLS, "it has no bind_tools") from None

    async def is_alive(self, timeout: float) -> bool:
        """There is no way to ask, so only a request's own timeout ends it."""
        return True

    async def close(self) -> None:
        """The model is the user's, and stays open."""


def fault_of(error: Exception, secrets: Sequence[str] = ()) -> Fault:
    kind = next((kind for cause, kind in _KINDS.items() if isinstance(error, cause)), None)
    status = getattr(error, "status_code", None)
    if isinstance(status, int) and status >= 400 and kind not in (Kind.CONTEXT_OVERFLOW, Kind.BLOCKED):
        body = error.body if isinstance(getattr(error, "body", None), dict) else str(error)  # type: ignore[attr-defined]
        headers = getattr(getattr(error, "response", None), "headers", None) or {}
        return classify(status, redact(body, list(secrets)), headers)
    return Fault(kind or Kind.REJECTED, redact(describe_fault(error), list(secrets)))
