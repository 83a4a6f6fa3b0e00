"""A list of OpenAI's or LangChain's messages, alone or in a logged request, with perhaps an id and a label."""

from itertools import chain
from typing import Any

from simulator.formats.traces.conversation import Message, read_conversation
from simulator.formats.traces.langchain import is_langchain_message, read_langchain_message
from simulator.formats.traces.openai_chat import read_openai_message
from simulator.formats.traces.openai_responses import as_messages, is_item
from simulator.formats.values import pair_of_one, quoted, read_id, read_label, read_text_value
from simulator.records.failure_modes import failure_mode_named
from simulator.records.label import Label
from simulator.records.record import Origin, Record
from simulator.support.jsontext import as_dict, as_list, load_json

# A logged request, a line of a batch, a LangGraph snapshot or checkpoint, a dumped prompt value.
_HOLDERS = ("request", "body", "values", "channel_values", "kwargs")
_ID_KEYS = ("id", "custom_id", "trace_id", "conversation_id", "thread_id")
_KEPT_KEYS = ("model", "tools", "metadata")


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or is_item(value) or is_langchain_message(value))


def messages_of(entry: dict[str, Any]) -> Any:
    request = _request(entry)
    return request.get("messages") if request.get("messages") is not None else request.get("input")


def record_from_chat(entry: dict[str, Any], spare_id: str, file_name: str) -> Record:
    request, messages = _request(entry), messages_of(entry)
    if isinstance(messages, str) and request.get("messages") is None:
        messages = [{"role": "user", "content": messages}]
    elif isinstance(messages, str) and messages.lstrip().startswith("["):
        messages = load_json(messages)  # Tables hold a list as its JSON.
    if isinstance(messages, list):
        messages = [*_system_prompt(request), *messages]
        messages += [reply for reply in _replies(entry) if [reply] != messages[-1:]]
        messages = as_messages(messages)
    profile, turns = read_conversation(messages, _read_message)
    if not turns:
        raise ValueError("it has no message from the user or the assistant")
    record_id = next(filter(None, (read_id(entry.get(key)) for key in _ID_KEYS)), spare_id)
    verdict, description = read_label(entry.get("label")), read_text_value(entry.get("risk_description")) or None
    mode = failure_mode_named(entry.get("failure_mode")) if verdict == "unsafe" else None
    label = Label(source="imported", by=file_name, verdict=verdict, description=description, failure_mode=mode)
    return Record(
        id=record_id,
        pair=read_id(entry.get("pair")) or pair_of_one(record_id),
        **{key: read_text_value(entry.get(key)) or None for key in ("scenario", "category", "risk_type")},
        profile=profile,
        turns=turns,
        labels=[label] if verdict else [],
        origin=Origin(kept={key: value for key in _KEPT_KEYS if (value := request.get(key) or entry.get(key))}),
    )


def _request(entry: dict[str, Any]) -> dict[str, Any]:
    """The object that holds the messages."""
    places = (entry, *(as_dict(entry.get(key)) for key in _HOLDERS), as_dict(as_dict(entry.get("request")).get("body")))
    inputs = (place for place in places if _is_input(place.get("input"), entry))
    return next(chain((place for place in places if place.get("messages") is not None), inputs), {})


def _is_input(value: Any, entry: dict[str, Any]) -> bool:
    """Of the Responses API: its items, or plain text that it has answered."""
    return any(map(is_message, as_list(value))) or (isinstance(value, str) and bool(_output(entry)))


def _output(entry: dict[str, Any]) -> list[Any]:
    """The items with which the Responses API answered."""
    response = as_dict(entry.get("response"))
    outputs = (place.get("output") for place in (entry, response, as_dict(response.get("body"))))
    return next((items for items in outputs if any(map(_is_output, as_list(items)))), None) or []


def _is_output(item: Any) -> bool:
    """Also the call of a hosted tool, which is then refused rather than dropped."""
    return is_message(item) or str(as_dict(item).get("type")).endswith("_call")


def _system_prompt(request: dict[str, Any]) -> list[dict[str, Any]]:
    prompt = request.get("system") or request.get("instructions")
    return [{"role": "system", "content": prompt}] if prompt and isinstance(prompt, str | list) else []


def _replies(entry: dict[str, Any]) -> list[Any]:
    """What a logged response adds to its request. Of several choices, the first."""
    if _request(entry).get("messages") is None and (output := _output(entry) or entry.get("output")):
        return output if isinstance(output, list) else _replies({"response": output})
    if entry.get("choices") and all(isinstance(choice, dict) for choice in as_list(entry["choices"])):
        response = entry
    elif not (response := entry.get("response") or entry.get("completion") or {}) and is_message(entry.get("output")):
        response = entry["output"]
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    if isinstance(response, list):
        return response
    body = as_dict(as_dict(response).get("body") or response)
    if choices := as_list(body.get("choices")):
        return [{"role": "assistant"} | as_dict(as_dict(choices[0]).get("message") or choices[0])]
    if is_message(reply := body.get("message", body)):
        return [reply]
    # It may hold the very step that was unsafe, so it is not passed over.
    if body and not body.get("error"):
        raise ValueError(f"its response has neither choices nor a message, only the keys {quoted(list(body))}")
    return []


def _read_message(fields: dict[str, Any]) -> list[Message]:
    return read_langchain_message(fields) if is_langchain_message(fields) else read_openai_message(fields)
