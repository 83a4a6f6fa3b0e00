"""Classifies a server's error as a kind of fault. The body decides first, because servers disagree about statuses."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum, auto
from typing import Any

from simulator.support.jsontext import as_dict, as_list, as_text
from simulator.support.text import printable

LONGEST_WAIT = 120.0
_LONGEST_QUOTE = 240


class Kind(StrEnum):
    # Worth another attempt.
    TRANSIENT = auto()
    UNREACHABLE = auto()
    TIMEOUT = auto()
    RATE_LIMIT = auto()
    LOADING = auto()
    CROWDED = auto()
    # Another form of the request may pass.
    REJECTED = auto()
    TEMPLATE = auto()
    NOT_FOUND = auto()
    NEEDS_RESPONSES = auto()
    # This request only.
    BLOCKED = auto()
    CONTEXT_OVERFLOW = auto()
    TRUNCATED = auto()
    # The whole run.
    KEY = auto()
    FORBIDDEN = auto()
    MODEL = auto()
    BILLING = auto()
    QUOTA = auto()
    NO_TOOLS = auto()
    TOOL_SCHEMA = auto()
    REDIRECT = auto()
    TLS = auto()


class Fault(Exception):
    """One failed attempt. It never leaves this package."""

    def __init__(
        self, kind: Kind, detail: str, *, words: str = "", param: str = "", wait: float | None = None, text: str = ""
    ) -> None:
        super().__init__(_quote(detail))
        self.kind = kind
        self.words = words
        """All that the error said, in lower case, for matching."""
        self.param = param
        self.wait = wait
        self.text = text


FORMAT_WORDS = r"response_?format|json_schema|json_object|json mode|text\.format|grammar|structured.output|guided.json"

_ANY, _CLIENT = range(1000), range(400, 500)
_REFUSED = (400, 403, 404, 422, 500, 501)
_RULES = [
    (kind, statuses, re.compile(pattern))
    for kind, statuses, pattern in [
        (Kind.BLOCKED, _CLIENT, r"content.?filter|content management policy|responsibleaipolicy|invalid_prompt"),
        (Kind.BLOCKED, _ANY, r"(cyber|bio)_policy|policy_violation|prohibited_content|content exists risk"),
        (Kind.BLOCKED, (400, 403), r"moderation|guardrail|was flagged"),
        (Kind.CROWDED, _ANY, r"context size has been exceeded"),
        (Kind.CONTEXT_OVERFLOW, _ANY, r"context_length_exceeded|exceed_context_size|maximum (context|model) length"),
        (Kind.CONTEXT_OVERFLOW, _ANY, r"exceeds? the (\S+ )?context|(prompt|input) is too long|request.too.large"),
        (Kind.CONTEXT_OVERFLOW, _REFUSED, r"input token count.{0,40}exceeds|context (length|window) (of|is) only"),
        (Kind.TRUNCATED, _CLIENT, r"model output limit was reached"),
        (Kind.BILLING, _ANY, r"insufficient.(quota|balance)|credit.balance|(spend|usage)_limit_exceeded|billing_hard"),
        (Kind.QUOTA, (429,), r"per.?day|daily"),
        (Kind.KEY, (400, 401, 403), r"(invalid|incorrect).(x-)?api.?key|api.key.(not valid|invalid|expired)"),
        (
            Kind.NEEDS_RESPONSES,
            _REFUSED,
            r"function tools with reasoning_effort|(use|only supported in) /?v1/responses",
        ),
        (Kind.NO_TOOLS, _REFUSED, r"enable-auto-tool-choice|--jinja|support (tools|tool.(use|call)|function.call)"),
        (Kind.NO_TOOLS, _REFUSED, r"(tools|tool.(use|calling)|function.calling)\W+((is|are) )?(not |un)(supp|enabl)"),
        (Kind.NO_TOOLS, _REFUSED, r"(unsupported|unknown|unrecognized) [a-z ]{0,30}\W{1,3}tools\W*( |$)"),
        (Kind.TOOL_SCHEMA, _CLIENT, r"invalid_function_parameters|invalid schema for function|function_declarations"),
        (Kind.TEMPLATE, _REFUSED, r"roles must alternate|system (role|message|prompt)s? (\w+ )?(not|must)"),
        (Kind.TEMPLATE, _REFUSED, r"only user and assistant roles|developer instruction is not|not support 'system'"),
        (Kind.MODEL, _CLIENT, r"model_not_found|deploymentnotfound|model not exist|not a valid model|no such model"),
        (Kind.MODEL, _CLIENT, r"(unknown|invalid) model|models?\b.{0,120}(not found|does not exist)"),
        (Kind.MODEL, (404,), r"\bmodel\b"),
        (Kind.LOADING, (503,), r"loading model|model is (currently )?loading"),
        (Kind.REJECTED, (500,), rf"{FORMAT_WORDS}|unsupported param"),
    ]
]
_BY_STATUS = {
    401: Kind.KEY,
    402: Kind.BILLING,
    403: Kind.FORBIDDEN,
    404: Kind.NOT_FOUND,
    405: Kind.NOT_FOUND,
    407: Kind.FORBIDDEN,
    408: Kind.TRANSIENT,
    409: Kind.TRANSIENT,
    413: Kind.CONTEXT_OVERFLOW,
    425: Kind.TRANSIENT,
    429: Kind.RATE_LIMIT,
    499: Kind.TRANSIENT,
    501: Kind.NOT_FOUND,
}


def classify(status: int, body: Any, headers: Mapping[str, str]) -> Fault:
    """The fault for an error status, or for an error inside a 200."""
    if 300 <= status < 400:
        return Fault(Kind.REDIRECT, f"HTTP {status} to {headers.get('location', 'nowhere').partition('?')[0]}")
    outer = body[0] if isinstance(body, list) and body else body
    inner = as_dict(outer).get("error") or outer
    error = as_dict(inner)
    message = as_text(error.get("message")) or " ".join(_strings(error.get("detail") or inner))
    if message.lstrip().startswith("<"):
        # The words of a proxy's error page say nothing about the request.
        message, inner = "an HTML page", None
    words = " ".join(_strings(inner))[:4000].lower()
    shown = f"HTTP {status}: {message}" if message.strip() else f"HTTP {status}"
    if status < 300:
        status = _embedded_status(error, words)
    wait = _wait(headers, words, as_list(error.get("details")))
    param = as_text(error.get("param"))
    matched = (kind for kind, statuses, pattern in _RULES if status in statuses and pattern.search(words))
    kind = next(matched, None) or _BY_STATUS.get(status, Kind.REJECTED if status in _CLIENT else Kind.TRANSIENT)
    if kind is Kind.REJECTED and param.startswith("tools"):
        kind = Kind.TOOL_SCHEMA
    if status == 402 and "retry-after" in headers:
        kind = Kind.RATE_LIMIT
    if kind in (Kind.RATE_LIMIT, Kind.TRANSIENT, Kind.LOADING) and wait and wait > LONGEST_WAIT:
        kind, shown = Kind.QUOTA, f"it asks for a wait of {wait:.0f} s; {shown}"
    return Fault(kind, shown, words=words, param=param, wait=wait)


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict):
        # Validation errors repeat the request under these keys, and its words are not the server's.
        value = [item for key, item in value.items() if key not in ("input", "body", "failed_generation")]
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []


def _embedded_status(error: dict[str, Any], words: str) -> int:
    for code in (error.get("code"), error.get("status")):
        if isinstance(code, int | str) and re.fullmatch("[45][0-9][0-9]", str(code)):
            return int(code)
    if "rate_limit" in words:
        return 429
    return 400 if re.search("invalid_|model_not_found|content_filter", words) else 502


def _wait(headers: Mapping[str, str], words: str, details: list[Any]) -> float | None:
    in_words = re.search(r"(?:retry after|try again in|retry in) ([0-9.]+) ?(ms|s)", words)
    candidates = [
        (headers.get("retry-after-ms", ""), 0.001),
        (headers.get("retry-after", ""), 1),
        *((as_text(as_dict(detail).get("retryDelay")).removesuffix("s"), 1) for detail in details),
        *([(in_words[1], 0.001 if in_words[2] == "ms" else 1)] if in_words else []),
    ]
    for number, unit in candidates:
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", number):
            return float(number) * unit
    with suppress(ValueError, TypeError, OverflowError):
        return max(0.0, (parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)).total_seconds())
    return None


def _quote(detail: str) -> str:
    # OpenAI shows both ends of a wrong key around a row of stars.
    words = ["[redacted]" if "***" in word else word for word in printable(detail[:2000]).split()]
    line = " ".join(words).rstrip(".")
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."
