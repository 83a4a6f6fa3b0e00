"""Between LangChain's messages and those of Chat Completions."""

import json
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from pydantic_core import to_jsonable_python

from simulator.llm.usage import Usage
from simulator.support.jsontext import Json, as_text
from simulator.support.text import clean_json

_ECHO = "extra_content"
"""A field that the history gives back to the model that wrote it. It carries the message as LangChain had it."""


def as_completion(message: AIMessage) -> Json:
    """The body that a server would have sent."""
    calls = [
        {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": call["args"]}}
        for call in (*message.tool_calls, *message.invalid_tool_calls)
    ]
    own = {name: getattr(message, name) for name in ("content", "additional_kwargs", "response_metadata", "id")}
    said = {
        "role": "assistant",
        "content": str(message.text),
        "reasoning": reasoning_of(message),
        "refusal": message.additional_kwargs.get("refusal"),
        "tool_calls": calls,
        _ECHO: {"message": own, "call_ids": [call["id"] for call in message.tool_calls]},
    }
    about = message.response_metadata
    body: Json = plain(
        {
            "model": about.get("model_name") or about.get("model"),
            "choices": [{"message": said, "finish_reason": finish_reason(message)}],
            "usage": usage_of(message).model_dump(),
        }
    )
    return body


def as_langchain(history: list[Json]) -> list[BaseMessage]:
    messages: list[BaseMessage] = []
    tools: dict[str, str] = {}
    for message in history:
        if message["role"] == "assistant":
            messages.append(said := _as_own(message))
            tools |= {call["id"] or "": call["name"] for call in said.tool_calls}
        elif message["role"] == "tool":
            call_id = message["tool_call_id"]
            messages.append(ToolMessage(message["content"], tool_call_id=call_id, name=tools.get(call_id)))
        else:
            messages.append((SystemMessage if message["role"] == "system" else HumanMessage)(message["content"]))
    return messages


def _as_own(message: Json) -> AIMessage:
    calls = [
        {"id": call["id"], "name": call["function"]["name"], "args": json.loads(call["function"]["arguments"])}
        for call in message.get("tool_calls", ())
    ]
    echo = message.get(_ECHO, {})
    own = dict(echo.get("message") or {"content": message["content"] or ""})
    if echo and echo["call_ids"] != [call["id"] for call in calls]:
        # A call was repaired, and the provider's own copies of it would undo that.
        own["additional_kwargs"] = {key: it for key, it in own["additional_kwargs"].items() if key != "tool_calls"}
        if isinstance(own["content"], list):
            own["content"] = [block for block in own["content"] if not _is_call(block)]
    return AIMessage(**own, tool_calls=calls)


def _is_call(block: Any) -> bool:
    return isinstance(block, dict) and as_text(block.get("type")).endswith(("tool_use", "tool_call", "function_call"))


def reasoning_of(message: AIMessage) -> str | None:
    blocks = [block.get("reasoning", "") for block in message.content_blocks if block["type"] == "reasoning"]
    return "\n\n".join(filter(None, blocks)) or as_text(message.additional_kwargs.get("reasoning_content")) or None


def finish_reason(message: AIMessage) -> str:
    about = message.response_metadata
    if isinstance(details := about.get("incomplete_details"), dict):
        return "length" if details.get("reason") == "max_output_tokens" else as_text(details.get("reason"))
    reasons = (about.get(name) for name in ("finish_reason", "stop_reason", "done_reason", "stopReason"))
    return as_text(next(filter(None, reasons), "stop")).lower()


def usage_of(message: AIMessage) -> Usage:
    if not (used := message.usage_metadata):
        return Usage(requests=1)
    return Usage(requests=1, input_tokens=used["input_tokens"], output_tokens=used["output_tokens"])


def plain(value: Any) -> Any:
    """As JSON that can be stored."""
    return clean_json(to_jsonable_python(clean_json(value), bytes_mode="base64", inf_nan_mode="strings", fallback=str))
