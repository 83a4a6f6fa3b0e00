"""What a model answered, in one form for every server."""

from dataclasses import dataclass, field

from simulator.llm.usage import Usage
from simulator.support.jsontext import Json


@dataclass(frozen=True)
class ToolCall:
    """A call that the model asked for. One with an `error` is not to be run: the error is its result."""

    id: str
    name: str
    arguments: Json | None
    raw_arguments: str
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str
    reasoning: str | None = None
    calls: tuple[ToolCall, ...] = ()
    refusal: str | None = None
    leaked_call: bool = False
    """The text is tool-call markup that the server did not parse. It may be a quotation, so it is never run."""
    message: Json = field(default_factory=dict)
    """The repaired assistant message to append to the history. Its keys that start with `_` are never sent."""
    raw: Json = field(default_factory=dict)
    """The assistant message as it came, or `{"output": items}` from the Responses API."""
    usage: Usage = field(default_factory=Usage)
    model: str | None = None
    api: str = "chat"
    parameters: Json = field(default_factory=dict)
    """Everything that was really sent, apart from the model, the messages and the tools."""
