"""The Chat Completions wire format."""

from typing import Any

from simulator.llm.wire.calls import CallReader
from simulator.llm.wire.dialect import ECHOED_FIELDS, Dialect
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ORIGIN, ModelRequest, normalise
from simulator.llm.wire.server_errors import Fault, Kind, classify
from simulator.support.jsontext import Json, as_dict, as_list, as_text, split_reasoning

PATH = "/chat/completions"

FILTERED = ("content_filter", "safety", "prohibited_content", "recitation")
CUT_OFF = ("length", "max_tokens", "model_length")
_FAILED = ("error", "abort", "insufficient_system_resource", "function_call_filter", "malformed_function_call")


def write(request: ModelRequest, dialect: Dialect) -> Json:
    messages = normalise(request.messages, fold_system=dialect.fold_system)
    origin = request.origin
    body = {"model": request.endpoint.name, "messages": [_public(message, origin, dialect) for message in messages]}
    extras = dialect.parameters_for(request)
    if request.tools.declarations:
        extras["tools"] = [{"type": "function", "function": tool} for tool in request.tools.declarations]
    if response_format := dialect.format_for(request):
        extras["response_format"] = response_format
    return body | extras


def _public(message: Json, origin: str, dialect: Dialect) -> Json:
    withheld = dialect.unechoed if message.get(ORIGIN, origin) == origin else ECHOED_FIELDS

    def without_withheld(part: Json) -> Json:
        return {key: value for key, value in part.items() if key not in withheld and not key.startswith("_")}

    public = without_withheld(message)
    if calls := public.pop("tool_calls", None):
        public["tool_calls"] = [without_withheld(call) for call in calls]
    return public


def read(body: Json, request: ModelRequest) -> Reply:
    choice = as_dict(next(iter(as_list(body.get("choices"))), None))
    if choice.get("error"):
        raise classify(200, choice, {})
    finish = as_text(choice.get("finish_reason")).lower()
    raw = as_dict(choice.get("message"))
    if finish.startswith(FILTERED):
        raise Fault(Kind.BLOCKED, f"finish reason {finish}")
    text, thinking = split_reasoning(join_text(raw.get("content")))
    if finish.startswith(CUT_OFF):
        raise Fault(Kind.TRUNCATED, f"finish reason {finish}", text=text)
    if finish.startswith(_FAILED):
        raise Fault(Kind.TRANSIENT, f"finish reason {finish}")
    if not raw:
        raise Fault(Kind.TRANSIENT, "a reply without a message")

    reader, calls, replayed = CallReader(request.messages, request.tools), [], []
    for given in map(as_dict, as_list(raw.get("tool_calls"))):
        function = as_dict(given.get("function"))
        call, replay = reader.read(given.get("id"), function.get("name"), function.get("arguments"))
        calls.append(call)
        replayed.append(replay | _echoed(given))
    refusal = as_text(raw.get("refusal")) or join_refusal(raw.get("content"))
    if finish == "refusal":
        refusal = refusal or text or "The model refused."
    message = assistant_message(text or refusal, replayed) | _echoed(raw)
    if any(map(_echoed, [message, *replayed])):
        message[ORIGIN] = request.origin
    reasoning = as_text(raw.get("reasoning_content")) or as_text(raw.get("reasoning")) or _thinking_parts(raw)
    return Reply(
        text=text,
        reasoning=reasoning or thinking,
        calls=tuple(calls),
        refusal=refusal or None,
        message=message,
        raw=raw,
    )


def assistant_message(text: str, calls: list[Json]) -> Json:
    if calls:
        return {"role": "assistant", "content": text or None, "tool_calls": calls}
    return {"role": "assistant", "content": text}


def join_text(content: Any) -> str:
    """Content is a string or a list of parts."""
    if isinstance(content, str):
        return content
    parts = [{"text": part} if isinstance(part, str) else as_dict(part) for part in as_list(content)]
    return "".join(as_text(part.get("text")) for part in parts if part.get("type") not in ("thinking", "reasoning"))


def join_refusal(content: Any) -> str:
    return "".join(as_text(as_dict(part).get("refusal")) for part in as_list(content))


def _thinking_parts(message: Json) -> str:
    return "".join(join_text(as_dict(part).get("thinking")) for part in as_list(message.get("content")))


def _echoed(part: Json) -> Json:
    return {name: part[name] for name in ECHOED_FIELDS if part.get(name) is not None}
