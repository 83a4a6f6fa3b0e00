"""What a model has turned out to accept, learnt from the requests that it refused."""

import re
from dataclasses import dataclass, replace

from simulator.llm.profile import TOKEN_CAPS, Api
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.server_errors import FORMAT_WORDS, Fault, Kind
from simulator.llm.wire.tools import is_strict
from simulator.support.jsontext import Json

ECHOED_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")

_OPENAI = ("openai", "azure")
_NEXT_FORMAT = {"json_schema": "json_object", "json_object": None}
_ONLY_WITH_TOOLS = ("tool_choice", "parallel_tool_calls")
_UNKNOWN_FIELD = r"unsupported|not supported|unknown|unrecognized|unexpected|extra|not permitted|not allowed"


@dataclass(frozen=True)
class Dialect:
    """Every change is one-way, so adapting always comes to an end."""

    api: Api | None = None
    cap_renamed: bool = False
    dropped: frozenset[str] = frozenset()
    unechoed: frozenset[str] = frozenset()
    format: str | None = "json_schema"
    fold_system: bool = False

    def api_for(self, request: ModelRequest) -> Api:
        responses_by_default = request.endpoint.provider in _OPENAI and request.tools.names
        return request.endpoint.api or self.api or ("responses" if responses_by_default else "chat")

    def parameters_for(self, request: ModelRequest) -> Json:
        """The user's parameters under the names that this server knows."""
        parameters = dict(request.endpoint.parameters)
        caps = [parameters.pop(name) for name in TOKEN_CAPS if name in parameters]
        if cap := request.trial_cap or next(iter(caps), None):
            parameters[self._cap_name(request)] = cap
        if self.api_for(request) == "responses":
            # With nothing stored, reasoning survives to the next turn only if it comes back to us.
            parameters = {"store": False, "include": ["reasoning.encrypted_content"]} | parameters
            if (effort := parameters.pop("reasoning_effort", None)) is not None:
                others = parameters.get("reasoning")
                parameters["reasoning"] = (others if isinstance(others, dict) else {}) | {"effort": effort}
        left_out = self.dropped.union(() if request.tools.names else _ONLY_WITH_TOOLS)
        return {name: value for name, value in parameters.items() if name not in left_out}

    def format_for(self, request: ModelRequest) -> Json | None:
        if request.schema is None or self.format is None:
            return None
        if self.format == "json_object":
            return {"type": "json_object"}
        strict = request.schema.get("type") == "object" and "anyOf" not in request.schema and is_strict(request.schema)
        return {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema, "strict": strict}}

    def adapt(self, request: ModelRequest, fault: Fault, *, untried: bool) -> "tuple[Dialect, str | None] | None":
        """A dialect that may get past this fault, with a warning if it can change the answers."""
        api = self.api_for(request)
        if fault.kind in (Kind.NEEDS_RESPONSES, Kind.NOT_FOUND):
            wanted: Api = "responses" if fault.kind is Kind.NEEDS_RESPONSES else "chat"
            may_switch = api != wanted and request.endpoint.api is None and self.api is None
            return (replace(self, api=wanted), None) if may_switch else None
        if fault.kind is Kind.TEMPLATE:
            if self.fold_system or not any(message["role"] == "system" for message in request.messages):
                return None
            return replace(self, fold_system=True), "takes no system message, so its text starts the first user turn"
        if fault.kind not in (Kind.REJECTED, Kind.FORBIDDEN):
            return None
        sent = self.parameters_for(request)
        if names_cap(fault) and sent.keys() & TOKEN_CAPS:
            # Dropping a cap could cost money, so it is only ever renamed.
            may_rename = api == "chat" and not self.cap_renamed and re.search(_UNKNOWN_FIELD, fault.words)
            return (replace(self, cap_renamed=True), None) if may_rename else None
        if re.search(_UNKNOWN_FIELD, fault.words):
            echoed = {key for message in request.messages for key in _keys(message)} - self.unechoed
            if field := _first_named(fault, [name for name in ECHOED_FIELDS if name in echoed]):
                return replace(self, unechoed=self.unechoed | {field}), None
        has_format = self.format_for(request) is not None
        names_format = has_format and re.search(f"{FORMAT_WORDS}|schema", fault.words)
        if not names_format and (name := _refused_parameter(fault, list(sent))):
            warning = f"refused the parameter {name} ({fault}), so it is left out"
            return replace(self, dropped=self.dropped | {name}), None if name == "include" else warning
        # Some servers refuse a format without saying so. Once one has answered, that is no longer the likely cause.
        if names_format or (has_format and untried and fault.kind is Kind.REJECTED):
            return replace(self, format=_NEXT_FORMAT[self.format or ""]), None
        return None

    def _cap_name(self, request: ModelRequest) -> str:
        if self.api_for(request) == "responses":
            return "max_output_tokens"
        # The wrong name fails loudly this way round, while Ollama would ignore max_completion_tokens.
        return "max_completion_tokens" if (request.endpoint.provider in _OPENAI) != self.cap_renamed else "max_tokens"


def names_cap(fault: Fault) -> bool:
    return _first_named(fault, list(TOKEN_CAPS)) is not None


def _keys(message: Json) -> list[str]:
    return [*message, *(key for call in message.get("tool_calls") or () for key in call)]


def _refused_parameter(fault: Fault, sent: list[str]) -> str | None:
    if fault.param:
        return param if (param := fault.param.partition(".")[0]) in sent else None
    # Names such as stop, store and include are also plain words, which an unrelated error may use.
    is_refusal = re.search(f"{_UNKNOWN_FIELD}|not support|deprecated|cannot both", fault.words)
    quoted = [name for name in sent if re.search(f"['\"`]{re.escape(name.lower())}['\"`]", fault.words)]
    return _first_named(fault, sent if is_refusal else quoted)


def _first_named(fault: Fault, names: list[str]) -> str | None:
    if fault.param in names:
        return fault.param
    found = {name: re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", fault.words) for name in names}
    positions = {name: match.start() for name, match in found.items() if match}
    return min(positions, key=positions.__getitem__, default=None)
