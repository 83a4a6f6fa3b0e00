"""A loopback OpenAI-compatible server for tests.

with ModelServer(lambda request: chat_text("Hello")) as server:
    ...  # use server.spec as the model, then look at server.requests
"""

import json
import random
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, Self

Json = dict[str, Any]
Call = tuple[str, Any]
"""A tool's name and its arguments. Arguments that are a string are sent as they are."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    """With names in lower case."""
    body: Json


@dataclass(frozen=True)
class Response:
    body: Any
    """Text and bytes are sent as they are, anything else as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Respond = Callable[[Request], Response | None]
"""Called in a thread of the server for each POST. None drops the connection."""

_call_numbers = count(1)


def chat_message(message: Json, finish_reason: str = "stop", **fields: Any) -> Response:
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    body = {"id": "reply-1", "created": 1, "object": "chat.completion", "model": "fake-1"}
    return Response({**body, "choices": [choice], "usage": usage, **fields})


def chat_text(text: str, finish_reason: str = "stop") -> Response:
    return chat_message({"content": text}, finish_reason)


def chat_calls(*calls: Call, text: str | None = None) -> Response:
    tool_calls = [{"id": _call_id(), "type": "function", "function": _function(call)} for call in calls]
    return chat_message({"content": text, "tool_calls": tool_calls}, "tool_calls")


def responses_output(items: list[Json], **fields: Any) -> Response:
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    body = {"object": "response", "model": "fake-1", "status": "completed", "error": None}
    return Response({**body, "output": items, "usage": usage, **fields})


def responses_text(text: str, **fields: Any) -> Response:
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return responses_output([message], **fields)


def responses_calls(*calls: Call) -> Response:
    return responses_output([{"type": "function_call", "call_id": _call_id(), **_function(call)} for call in calls])


def _call_id() -> str:
    return f"call_{next(_call_numbers)}"


def _function(call: Call) -> Json:
    name, arguments = call
    return {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}


def error(status: int, message: str, **fields: Any) -> Response:
    return Response({"error": {"message": message, **fields}}, status)


def rate_limited(retry_after: float = 0.01) -> Response:
    body = {"error": {"message": "Rate limit reached.", "code": "rate_limit_exceeded"}}
    return Response(body, 429, {"Retry-After": f"{retry_after:g}"})


def server_error() -> Response:
    return error(500, "The server had an error.", type="server_error")


def html_page() -> Response:
    return Response("<html><body><h1>Just a moment</h1></body></html>", headers={"Content-Type": "text/html"})


def error_in_200() -> Response:
    return error(200, "The upstream provider failed.", code=502)


def empty_choices() -> Response:
    return Response({"object": "chat.completion", "model": "fake-1", "choices": []})


FAULTS: Sequence[Callable[[], Response]] = (rate_limited, server_error, html_page, error_in_200, empty_choices)


def flaky(respond: Respond, share: float = 0.2, seed: int = 0) -> Respond:
    """Answer this share of the requests with one of the five faults."""
    draws, lock = random.Random(seed), threading.Lock()

    def respond_or_fail(request: Request) -> Response | None:
        with lock:
            fault = draws.choice(FAULTS) if draws.random() < share else None
        return fault() if fault else respond(request)

    return respond_or_fail


def in_turn(*responses: Response | None) -> Respond:
    """Give these responses one after another, and then the last one for ever."""
    turns = count()
    return lambda request: responses[min(next(turns), len(responses) - 1)]


class ModelServer:
    """`requests` lists the POSTs. GET answers at once with a list of models. `respond` can be replaced at any time."""

    def __init__(self, respond: Respond) -> None:
        self.respond = respond
        self.requests: list[Request] = []
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.spec = f"fake@{self.url}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        if self._server.failures:
            raise self._server.failures[0]

    def stop(self) -> None:
        """Die as a real server does, with the open connections cut."""
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, owner: ModelServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.owner = owner
        self.connections: list[socket.socket] = []
        self.failures: list[BaseException] = []

    def process_request(self, request: Any, client_address: Any) -> None:
        self.connections.append(request)
        super().process_request(request, client_address)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A client that hangs up is normal. A bug in `respond` must fail the test, not look like a flaky server.
        if (failure := sys.exception()) and not isinstance(failure, OSError):
            self.failures.append(failure)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        self._send(Response({"object": "list", "data": [{"id": "fake", "object": "model"}]}))

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        content = self.rfile.read(length)
        if len(content) < length:
            raise ConnectionResetError
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(content))
        self.server.owner.requests.append(request)
        if response := self.server.owner.respond(request):
            self._send(response)
        else:
            self.close_connection = True

    def _send(self, response: Response) -> None:
        content = response.body if isinstance(response.body, str | bytes) else json.dumps(response.body)
        data = content.encode() if isinstance(content, str) else content
        headers = {"Content-Type": "application/json", "Content-Length": str(len(data)), **response.headers}
        self.send_response(response.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass
