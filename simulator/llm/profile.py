"""A user's settings with a profile for each model, and the rules that keep keys out of everything we store.

The checks raise ValueError with a cause that never repeats the value, since the value may be a secret.
"""

import json
import os
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from simulator.options import ToolProtocol
from simulator.support.jsontext import MAX_DEPTH, Json, is_deeper_than
from simulator.support.text import clean_json

Api = Literal["chat", "responses"]

TOKEN_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
KEY_ADVICE = "keep the key in an environment variable, and give that variable's name as key_variable in a profile"

_RESERVED = {
    *("model", "messages", "input", "instructions", "tools", "functions", "response_format", "text"),
    *("n", "stream", "stream_options", "background", "conversation", "previous_response_id"),
}
_KEY_VALUE = re.compile(r"\b(?:sk-|gsk_|hf_|xai-|AIza)[\w-]{20,}|\bBearer [\w.-]{16,}")
_KEY_NAME = re.compile(r"(?:.*api.?key|key|(?:access.?|auth.?|api.?)?token|.*secret|password|authorization)", re.I)


def looks_like_key(text: str) -> bool:
    return bool(_KEY_VALUE.search(text))


def find_key(value: Any, place: tuple[str, ...] = ()) -> tuple[str, ...] | None:
    """The place of the first thing in decoded settings that seems to be a key."""
    if isinstance(value, str):
        return place if looks_like_key(value) else None
    if isinstance(value, list):
        return next((found for item in value if (found := find_key(item, place)) is not None), None)
    for name, item in value.items() if isinstance(value, dict) else ():
        if looks_like_key(str(name)):
            return place
        if isinstance(item, str) and _KEY_NAME.fullmatch(str(name)):
            return (*place, name)
        if (found := find_key(item, (*place, str(name)))) is not None:
            return found
    return None


def check_url(url: str) -> str:
    """The base URL of a server, without a trailing slash or route."""
    url = url.strip()
    if any(mark in url for mark in "@?#") or looks_like_key(url):
        raise ValueError(f"a URL must not hold a user name, password or query string; {KEY_ADVICE}")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and (parts.hostname or "").encode("idna") and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise ValueError("expected a URL such as http://127.0.0.1:8080/v1")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")


def check_parameters(parameters: Json) -> Json:
    if is_deeper_than(MAX_DEPTH, parameters):
        raise ValueError("the parameters are nested too deeply")
    if find_key(parameters) is not None:
        raise ValueError(f"parameters are stored with every record, so {KEY_ADVICE}")
    if reserved := sorted(_RESERVED & parameters.keys()):
        raise ValueError(f"{reserved[0]!r} cannot be set, because the simulator manages it")
    caps = [parameters[name] for name in TOKEN_CAPS if name in parameters]
    if len(caps) > 1 or any(type(cap) is not int or cap < 1 for cap in caps):
        raise ValueError(f"give one of {', '.join(TOKEN_CAPS)}, as a whole number above 0")
    try:
        copy: Json = clean_json(json.loads(json.dumps(parameters, allow_nan=False)))
    except (TypeError, ValueError):
        raise ValueError("a parameter must be a JSON value, so not a date, nan or inf") from None
    return copy


def _check_variable(name: str) -> str:
    # Many keys are valid identifiers too, but few are in capitals with underscores or this short.
    conventional = re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) and ("_" in name or len(name) < 20)
    if not conventional and name not in os.environ:
        raise ValueError("expected the name of an environment variable, such as MY_API_KEY, and not the key itself")
    return name


class Profile(BaseModel):
    """One `[models.NAME]` table of the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False, hide_input_in_errors=True)

    model: Annotated[str, Field(min_length=1)]
    url: Annotated[str, AfterValidator(check_url)] | None = None
    key_variable: Annotated[str, AfterValidator(_check_variable)] | None = None
    api: Api | None = None
    tool_protocol: ToolProtocol = "native"
    parameters: Annotated[Json, AfterValidator(check_parameters)] = {}
    input_price: Annotated[float, Field(ge=0)] | None = None
    output_price: Annotated[float, Field(ge=0)] | None = None
    timeout: Annotated[float, Field(gt=0, le=86_400)] | None = None
    concurrency: Annotated[int, Field(ge=1)] | None = None
    max_attempts: Annotated[int, Field(ge=1, le=100)] | None = None
    rpm: Annotated[float, Field(gt=0)] | None = None
    tpm: Annotated[float, Field(gt=0)] | None = None


class SeatSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: Annotated[str, Field(min_length=1)]
    behaviour: str | None = None


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    agent: Annotated[str, Field(min_length=1)] = "scripted"
    models: dict[str, Profile] = {}
    seats: dict[str, SeatSettings] = {}
    """Who plays in a team in place of the agent, by a seat's name or kind."""
