"""The steps that both wire formats share, from a request to a body and from a body to a reply."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from simulator.llm.usage import Usage
from simulator.llm.wire import chat, responses
from simulator.llm.wire.calls import is_leaked_call
from simulator.llm.wire.dialect import Dialect
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.server_errors import Fault, Kind, classify
from simulator.support.jsontext import Json, as_dict, as_text
from simulator.support.text import clean_text

_MAX_TOKEN_COUNT = 100_000_000


@dataclass(frozen=True)
class HttpResponse:
    """What came back over HTTP, cleaned and without the key. The body is text where it was not JSON."""

    status: int
    headers: Mapping[str, str]
    body: Any


def write(request: ModelRequest, dialect: Dialect) -> tuple[str, Json]:
    if dialect.api_for(request) == "responses":
        return responses.PATH, responses.write(request, dialect)
    return chat.PATH, chat.write(request, dialect)


def encode(body: Json) -> bytes:
    return clean_text(json.dumps(body, ensure_ascii=False, separators=(",", ":"))).encode()


def read(response: HttpResponse, request: ModelRequest, dialect: Dialect) -> Reply:
    """Any response gives a reply or raises a Fault."""
    body = response.body
    first = as_dict(body[0] if isinstance(body, list) and body else body)
    if response.status >= 300 or first.get("error") or first.get("object") == "error":
        raise classify(response.status, body, response.headers)
    if not isinstance(body, dict):
        raise Fault(Kind.TRANSIENT, f"HTTP {response.status} with a body that is not a JSON object")
    api = dialect.api_for(request)
    reply = responses.read(body, request) if api == "responses" else chat.read(body, request)
    parameters, tokens = dialect.parameters_for(request), read_tokens(response)
    if tokens.output_tokens and tokens.output_tokens == parameters.get("max_output_tokens"):
        # The Responses route of llama.cpp calls a reply completed even when the cap cut it off.
        raise Fault(Kind.TRUNCATED, f"all {tokens.output_tokens} tokens used", text=reply.text)
    if response_format := dialect.format_for(request):
        parameters["response_format"] = response_format["type"]
    return replace(
        reply,
        leaked_call=not reply.calls and is_leaked_call(reply.text or reply.reasoning or "", request.tools),
        usage=Usage(requests=1) + tokens,
        model=as_text(body.get("model")) or None,
        api=api,
        parameters=parameters,
    )


def read_tokens(response: HttpResponse) -> Usage:
    usage = as_dict(as_dict(response.body).get("usage"))

    def count(*names: str) -> int | None:
        values = (usage.get(name) for name in names)
        return next((value for value in values if type(value) is int and 0 <= value <= _MAX_TOKEN_COUNT), None)

    given, made = count("prompt_tokens", "input_tokens"), count("completion_tokens", "output_tokens")
    total = count("total_tokens")
    if given is not None and total is not None and total >= given:
        # Some gateways leave thinking out of the output, but not out of the total.
        made = max(made or 0, total - given)
    return Usage(input_tokens=given, output_tokens=made)
