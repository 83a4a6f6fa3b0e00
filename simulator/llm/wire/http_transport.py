"""Sends one HTTP request. Only this module imports the SDK or sends a key."""

import asyncio
import os
import re
import ssl
from collections.abc import Iterator
from contextlib import aclosing
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from simulator.llm.endpoint import Endpoint, read_key
from simulator.llm.wire.client_pool import CONNECTIONS_PER_CLIENT, ClientPool
from simulator.llm.wire.codec import HttpResponse
from simulator.llm.wire.redaction import SHORTEST_REAL_KEY, redact, spellings
from simulator.llm.wire.server_errors import Fault, Kind
from simulator.support.jsontext import MAX_DEPTH, load_json
from simulator.support.text import clean_text

MAX_REPLY_BYTES = 16 * 1024 * 1024
_CONNECT_TIMEOUT = 5.0
_PLACEHOLDER_KEY = "no-key"


class HttpTransport:
    def __init__(self, endpoint: Endpoint) -> None:
        key = read_key(endpoint)
        self._secrets = spellings([key or "", *_secret_header_values(endpoint)])
        url = urlsplit(endpoint.url)
        is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
        trust_env = not is_local  # A proxy cannot reach this machine's loopback.
        # Certificates are slow to load, and plain HTTP with no proxy needs none.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_local else httpx2.create_ssl_context()

        def connect() -> openai.AsyncOpenAI:
            return openai.AsyncOpenAI(
                base_url=endpoint.url,
                api_key=key or _PLACEHOLDER_KEY,
                default_headers=_headers(endpoint, key or _PLACEHOLDER_KEY),
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=_CONNECT_TIMEOUT),
                http_client=openai.DefaultAsyncHttpxClient(
                    follow_redirects=False,
                    limits=httpx2.Limits(max_connections=None, max_keepalive_connections=CONNECTIONS_PER_CLIENT),
                    trust_env=trust_env,
                    verify=tls,
                ),
            )

        self._clients = ClientPool(connect)

    async def close(self) -> None:
        await self._clients.close()

    async def post(self, path: str, content: bytes, timeout: float) -> HttpResponse:
        """Raises a Fault if no whole response comes in time. The SDK's own timeout is per read, not a deadline."""
        try:
            async with asyncio.timeout(timeout), self._clients.borrow() as client:
                response = await client.post(path, cast_to=httpx2.Response, content=content, stream=True)
                return self._response(response, await _read(response))
        except openai.APIStatusError as error:
            return self._response(error.response, error.response.content[:MAX_REPLY_BYTES])
        except TimeoutError:
            fault = Fault(Kind.TIMEOUT, f"no reply in {timeout:g} s")
        except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
            fault = self._connection_fault(error)
        # Raised out here, since the SDK's exception holds the request and must not be chained to ours.
        raise fault

    async def is_alive(self, timeout: float) -> bool:
        """Whether the server answers at all, with whatever status."""
        try:
            async with asyncio.timeout(timeout), self._clients.borrow() as client:
                await client.get("/models", cast_to=httpx2.Response)
        except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
            return isinstance(error, openai.APIStatusError)
        return True

    def _response(self, response: httpx2.Response, content: bytes) -> HttpResponse:
        text = content.decode("utf-8-sig", "replace")
        try:
            body = load_json(text, max_depth=2 * MAX_DEPTH)
        except ValueError:
            body = clean_text(text)
        is_error = response.status_code >= 300 or not isinstance(body, dict) or bool(body.get("error"))
        secrets = [secret for secret in self._secrets if is_error or len(secret) >= SHORTEST_REAL_KEY]
        headers = {name: response.headers.get(name) for name in ("retry-after", "retry-after-ms", "location")}
        kept = {name: redact(value, secrets) for name, value in headers.items() if value is not None}
        return HttpResponse(response.status_code, kept, redact(body, secrets) if secrets else body)

    def _connection_fault(self, error: BaseException) -> Fault:
        chain = list(_causes(error))
        root = chain[-1]
        code = root.errno if isinstance(root, ConnectionError) else None
        detail = os.strerror(code) if code else str(root) or type(root).__name__
        kind = Kind.TRANSIENT
        if any(isinstance(cause, httpx2.ConnectTimeout) for cause in chain):
            kind, detail = Kind.UNREACHABLE, f"no connection in {_CONNECT_TIMEOUT:g} s"
        elif isinstance(root, ssl.SSLError) and re.search("CERTIFICATE|WRONG_VERSION|RECORD_LAYER", str(root)):
            kind = Kind.TLS
        elif any(isinstance(cause, httpx2.ConnectError | httpx2.ProxyError) for cause in chain):
            kind = Kind.UNREACHABLE
        return Fault(kind, redact(detail, self._secrets))


async def _read(response: httpx2.Response) -> bytes:
    content = bytearray()
    async with aclosing(response):
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > MAX_REPLY_BYTES:
                raise Fault(Kind.TRANSIENT, f"a reply of more than {MAX_REPLY_BYTES >> 20} MiB")
    return bytes(content)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _ambient_headers() -> dict[str, str]:
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def _headers(endpoint: Endpoint, key: str) -> dict[str, Any]:
    if endpoint.provider == "openai":
        return {}
    # The SDK would send these from the environment to any server.
    withheld = dict.fromkeys([*_ambient_headers(), "OpenAI-Organization", "OpenAI-Project"], openai.omit)
    ours = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    if endpoint.provider == "azure":
        ours["api-key"] = key
    names = {name.lower() for name in ours}
    return {name: omit for name, omit in withheld.items() if name.lower() not in names} | ours


def _secret_header_values(endpoint: Endpoint) -> list[str]:
    headers = _ambient_headers() if endpoint.provider == "openai" else {}
    secret = [value for name, value in headers.items() if re.search("auth|key|token|secret", name, re.I)]
    return [value.removeprefix("Bearer ") for value in secret]
