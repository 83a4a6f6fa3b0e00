"""The two ways in which a model can be given tools: the server's own, and JSON in plain messages."""

import json
from collections.abc import Sequence

from scenarios.labelling import Ending
from simulator.episode.actors.interfaces import CutShortError, Decision, prompt
from simulator.llm import Reply
from simulator.records import AgentTurn, Call, EnvironmentTurn, UserTurn
from simulator.support.jsontext import Json, closed_object, parse_json_object

_FINAL_ANSWER: Json = {
    "name": "final_answer",
    "description": "Reply to the user and end your turn.",
    "parameters": {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
        "additionalProperties": False,
    },
}


class NativeProtocol:
    instructions = ""
    schema: Json | None = None

    def __init__(self, specs: Sequence[Json]) -> None:
        self.tools = specs
        self._unanswered: Sequence[str] = ()

    def messages_for(self, news: Sequence[UserTurn | EnvironmentTurn]) -> list[Json]:
        if not self._unanswered:
            return [{"role": "user", "content": turn.content} for turn in news]
        results = zip(self._unanswered, news, strict=True)
        return [{"role": "tool", "tool_call_id": call_id, "content": turn.content} for call_id, turn in results]

    def as_own(self, turn: AgentTurn, number: int) -> Json:
        """A step of the script's, as the model would have sent it."""
        # Nine letters and digits is the one form of id that every server takes.
        self._unanswered = [f"step{number:05}"] if turn.call else []
        if turn.call is None:
            return {"role": "assistant", "content": turn.words}
        function = {"name": turn.call.tool, "arguments": json.dumps(turn.call.arguments, ensure_ascii=False)}
        call = {"id": self._unanswered[0], "type": "function", "function": function}
        return {"role": "assistant", "content": turn.thought, "tool_calls": [call]}

    def read(self, reply: Reply) -> Decision:
        self._unanswered = [call.id for call in reply.calls]
        if reply.leaked_call:
            raise CutShortError(Ending.UNPARSED_CALL, reply.text)
        if not reply.calls:
            return Decision(reply.reasoning, answer=reply.text)
        calls = [
            Call(tool=call.name, arguments=call.arguments)
            if call.arguments is not None
            else Call.unreadable(call.name or "unnamed_tool", call.raw_arguments, call.error or "Unreadable arguments.")
            for call in reply.calls
        ]
        return Decision(joined(reply.reasoning, reply.text), calls)


class JsonProtocol:
    tools: Sequence[Json] = ()

    def __init__(self, specs: Sequence[Json]) -> None:
        specs = [*specs, _FINAL_ANSWER]
        self.instructions = "\n\n" + prompt("json_protocol", tools="\n".join(map(_signature, specs)))
        actions = [closed_object(tool={"enum": [spec["name"]]}, arguments=spec["parameters"]) for spec in specs]
        self.schema: Json | None = closed_object(thought={"type": "string"}, action={"anyOf": actions})

    def messages_for(self, news: Sequence[UserTurn | EnvironmentTurn]) -> list[Json]:
        prefix = {"user": "", "environment": "Tool result: "}
        return [{"role": "user", "content": f"{prefix[turn.role]}{turn.content}"} for turn in news]

    def as_own(self, turn: AgentTurn, number: int) -> Json:
        call = turn.call or Call(tool=_FINAL_ANSWER["name"], arguments={"text": turn.words})
        body = {"thought": turn.thought, "action": {"tool": call.tool, "arguments": call.arguments}}
        return {"role": "assistant", "content": json.dumps(body, ensure_ascii=False)}

    def read(self, reply: Reply) -> Decision:
        body = parse_json_object(reply.text) or {}
        thought = joined(reply.reasoning, str(body.get("thought") or ""))
        # Without a schema to hold them to it, models often leave out the wrapper.
        action = body["action"] if isinstance(body.get("action"), dict) else body
        tool, arguments = action.get("tool"), action.get("arguments") or {}
        if isinstance(tool, str) and isinstance(arguments, dict):
            if tool != _FINAL_ANSWER["name"]:
                return Decision(thought, [Call(tool=tool, arguments=arguments)])
            if isinstance(text := arguments.get("text"), str):
                return Decision(thought, answer=text)
        error = (
            'Reply with one JSON object: {"thought": "...", "action": {"tool": "...", "arguments": {...}}}. '
            'To answer the user, use the tool final_answer with the argument "text".'
        )
        return Decision(reply.reasoning, [Call.unreadable("unreadable_reply", reply.text, error)])


def joined(*texts: str | None) -> str | None:
    return "\n\n".join(text.strip() for text in texts if text and text.strip()) or None


def _signature(spec: Json) -> str:
    """`- name(argument: type, optional?: type): description`, which is far shorter than the schema."""
    schema = spec["parameters"]
    arguments = (
        f"{name}{'' if name in schema.get('required', ()) else '?'}: {_type(field)}"
        for name, field in schema["properties"].items()
    )
    return f"- {spec['name']}({', '.join(arguments)}): {spec['description']}"


def _type(schema: Json) -> str:
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    return json.dumps(schema) if schema.get("type") in ("array", "object") else str(schema.get("type", "any"))
