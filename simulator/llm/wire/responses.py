"""The Responses wire format, without server-side state: every request carries the whole conversation."""

from simulator.llm.wire.calls import CallReader
from simulator.llm.wire.chat import assistant_message, join_refusal, join_text
from simulator.llm.wire.dialect import Dialect
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ORIGIN, OUTPUT_ITEMS, ModelRequest, normalise
from simulator.llm.wire.server_errors import Fault, Kind
from simulator.support.jsontext import Json, as_dict, as_list, as_text, split_reasoning

PATH = "/responses"


def write(request: ModelRequest, dialect: Dialect) -> Json:
    messages = normalise(request.messages, fold_system=dialect.fold_system)
    origin = request.origin
    body = {"model": request.endpoint.name, "input": [item for message in messages for item in _items(message, origin)]}
    extras = dialect.parameters_for(request)
    if request.tools.declarations:
        # Here strict is the default, and it would make every optional argument required.
        extras["tools"] = [{"type": "function", **tool, "strict": False} for tool in request.tools.declarations]
    if "verbosity" in extras:
        extras["text"] = {"verbosity": extras.pop("verbosity")}
    if wanted := dialect.format_for(request):
        extras.setdefault("text", {})["format"] = {"type": wanted["type"], **wanted.get("json_schema", {})}
    return body | extras


def _items(message: Json, origin: str) -> list[Json]:
    if message.get(ORIGIN) == origin and message.get(OUTPUT_ITEMS):
        return list(message[OUTPUT_ITEMS])
    text = join_text(message.get("content"))
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": text}]
    calls = [_call_item(call) for call in message.get("tool_calls") or ()]
    return [{"type": "message", "role": message["role"], "content": text}, *calls] if text or not calls else calls


def _call_item(call: Json) -> Json:
    return {"type": "function_call", "call_id": call["id"], **call["function"]}


def read(body: Json, request: ModelRequest) -> Reply:
    items = [item for item in as_list(body.get("output")) if isinstance(item, dict)]
    contents = [item.get("content") for item in items if item.get("type") == "message"]
    text, thinking = split_reasoning("\n\n".join(map(join_text, contents)))
    status = as_text(body.get("status")) or "completed"
    if status == "incomplete":
        reason = as_text(as_dict(body.get("incomplete_details")).get("reason")) or status
        raise Fault(Kind.BLOCKED if reason.startswith("content_filter") else Kind.TRUNCATED, reason, text=text)
    if status != "completed" or not items:
        raise Fault(Kind.TRANSIENT, f"a reply without output, with the status {status}")

    reader, calls, chat_calls, replayed = CallReader(request.messages, request.tools), [], [], []
    for item in items:
        if item.get("type") == "function_call":
            call, chat_call = reader.read(item.get("call_id"), item.get("name"), item.get("arguments"))
            calls.append(call)
            chat_calls.append(chat_call)
            item = item | _call_item(chat_call)
        replayed.append(item)
    refusal = "".join(map(join_refusal, contents))
    thoughts = [
        join_text(item.get("content")) or join_text(item.get("summary"))
        for item in items
        if item.get("type") == "reasoning"
    ]
    private = {ORIGIN: request.origin, OUTPUT_ITEMS: _self_contained(replayed)}
    return Reply(
        text=text,
        reasoning="\n\n".join(filter(None, thoughts)) or thinking,
        calls=tuple(calls),
        refusal=refusal or None,
        message=assistant_message(text or refusal, chat_calls) | private,
        raw={"output": items},
    )


def _self_contained(items: list[Json]) -> list[Json]:
    """Reasoning that is only an id points at nothing stored, and the ids of the items after it point at it."""
    kept = [
        item
        for item in items
        if item.get("type") != "reasoning" or item.get("encrypted_content") or item.get("content")
    ]
    if len(kept) == len(items):
        return items
    return [{key: value for key, value in item.items() if key != "id"} for item in kept]
