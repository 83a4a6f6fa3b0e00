"""A message of OpenAI's chat API, which most other servers speak too."""

from typing import Any

from simulator.formats.traces.content import read_content
from simulator.formats.traces.conversation import Message, Role, SentCall, objects_in, sent_call
from simulator.formats.values import fold, quoted
from simulator.support.jsontext import as_dict

_ROLES: dict[str, Role] = {
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "ai", "agent", "model"], "agent"),
    **dict.fromkeys(["tool", "function", "environment", "observation", "ipython"], "tool"),
}


def read_openai_message(fields: dict[str, Any]) -> list[Message]:
    role = read_role(fields.get("role"))
    if fields.keys().isdisjoint({"content", "tool_calls", "function_call", "refusal"}) and fields.keys() - {"role"}:
        raise ValueError(f"it has no content, only the keys {quoted(list(fields))}")
    content = read_content(fields.get("content"), fields)
    failed = fields.get("status") == "error" or fields.get("is_error") is True
    return content.as_messages(role, openai_calls(fields), answers=fields.get("tool_call_id"), failed=failed)


def read_role(value: Any) -> Role:
    if role := _ROLES.get(fold(str(value))):
        return role
    raise ValueError(f"its role is {quoted(value)}. Use system, developer, user, assistant or tool")


def openai_calls(fields: dict[str, Any]) -> list[SentCall]:
    calls = objects_in(fields.get("tool_calls"), "tool_calls") or objects_in(
        fields.get("function_call"), "function_call"
    )
    return [_call(call) for call in calls]


def _call(fields: dict[str, Any]) -> SentCall:
    if custom := as_dict(fields.get("custom")):
        return sent_call(custom.get("name"), {"input": custom.get("input")}, fields.get("id"))
    function = as_dict(fields.get("function")) or fields
    name = function.get("name") or function.get("function")
    return sent_call(name, function.get("arguments", function.get("args")), fields.get("id"))
