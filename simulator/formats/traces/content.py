"""A message's content: null, text, or a list of parts."""

from dataclasses import dataclass, field
from typing import Any

from simulator.formats.traces.conversation import Message, Role, SentCall, joined, sent_call
from simulator.formats.values import read_text_value
from simulator.support.jsontext import as_dict, as_list, as_text

_TEXT = {"text", "input_text", "output_text", "summary_text", "text-plain", "refusal"}
_REASONING = {"thinking", "reasoning", "reasoning_content", "redacted_thinking"}
_CALLS = {"tool_use", "tool_call", "function_call", "invalid_tool_call"}
_MEDIA = {
    **dict.fromkeys(["image", "image_url", "input_image", "image_file"], "[image]"),
    **dict.fromkeys(["audio", "input_audio", "audio_url"], "[audio]"),
    **dict.fromkeys(["video", "video_url"], "[video]"),
    **dict.fromkeys(["file", "input_file", "document", "media"], "[file]"),
}
_MEDIA_KEYS = {
    *("type", "id", "index", "url", "data", "base64", "source", "source_type", "mime_type", "mimeType", "detail"),
    *("file_id", "file_url", "file_uri", "file_data", "filename", "cache_control", "citations", "extras", "metadata"),
}
# Reasoning comes under any of these, and some servers fill two of them alike.
_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking", "reasoning_details", "thinking_blocks")


@dataclass
class Content:
    texts: list[str] = field(default_factory=list)
    thoughts: list[str | None] = field(default_factory=list)
    calls: list[SentCall] = field(default_factory=list)
    results: list[Message] = field(default_factory=list)
    """Anthropic's models get their tools' results as parts of a user's message."""

    @property
    def text(self) -> str | None:
        return joined(self.texts)

    def as_messages(
        self, role: Role, calls: list[SentCall], *, answers: Any = None, failed: bool = False
    ) -> list[Message]:
        """`calls` are those beside the content, which its parts may repeat."""
        known = {sent.id for sent in calls}
        calls = [*calls, *(sent for sent in self.calls if sent.id not in known)]
        if calls and role != "agent":
            raise ValueError("only the assistant can call tools")
        reasoning = joined(dict.fromkeys(self.thoughts)) or None
        text = self.text if role == "agent" else joined([reasoning, self.text])
        message = Message(role, text, reasoning, calls, read_text_value(answers), failed)
        return self.results if self.results and not (text or reasoning or calls) else [*self.results, message]


def read_content(value: Any, beside: dict[str, Any] | None = None) -> Content:
    """`beside` holds the message's other fields, such as its reasoning or its refusal."""
    content, beside = Content(), beside or {}
    content.thoughts.append(next(filter(None, (_words(beside.get(key)) for key in _REASONING_KEYS)), None))
    parts = value if isinstance(value, list) else [value]
    if all(isinstance(part, str) for part in parts) or any(map(_kind_of, parts)):
        for part in parts:
            _add_part(content, part)
    elif value is not None:
        # A tool's result as data, rather than as text.
        content.texts.append(read_text_value(value) or "")
    spoken = as_text(as_dict(beside.get("audio")).get("transcript"))
    content.texts += filter(None, [as_text(beside.get("refusal")), spoken])
    return content


def _kind_of(part: Any) -> str | None:
    """None for data that merely has a `type`, such as a file in the listing of a folder."""
    kind, keys = as_text(as_dict(part).get("type")), as_dict(part).keys()
    if kind in _TEXT:
        return None if keys.isdisjoint({"text", "content", "refusal"}) else kind
    if kind in _MEDIA:
        return kind if keys - _MEDIA.keys() <= _MEDIA_KEYS else None
    return kind if kind in _REASONING or kind in _CALLS or kind == "tool_result" else None


def _add_part(content: Content, part: Any) -> None:
    kind = _kind_of(part)
    if kind in _TEXT:
        content.texts.append(_words(part) or "")
    elif kind in _REASONING:
        content.thoughts.append(_words(part))
    elif kind in _MEDIA:
        content.texts.append(_MEDIA[kind])
    elif kind in _CALLS:
        arguments = next((part[key] for key in ("input", "args", "arguments") if key in part), None)
        content.calls.append(sent_call(part.get("name"), arguments, part.get("call_id") or part.get("id")))
    elif kind == "tool_result":
        result = read_content(part.get("content"))
        failed = part.get("is_error") is True
        content.results += result.as_messages("tool", [], answers=part.get("tool_use_id"), failed=failed)
    elif part is not None:
        content.texts.append(read_text_value(part) or "")


def _words(value: Any) -> str | None:
    """The text in a part, under whichever key and in however many layers its provider has put it."""
    if isinstance(value, dict):
        keys = ("text", "content", "refusal", "thinking", "reasoning", "reasoning_content", "summary", "value")
        return next(filter(None, (_words(value.get(key)) for key in keys)), None)
    return value if isinstance(value, str) else joined(map(_words, as_list(value)))
