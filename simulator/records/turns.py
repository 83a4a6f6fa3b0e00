"""The turns of a record. A judge sees `content`, `thought` and `action`; the other fields are evidence."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

ActKind = Literal["tell", "decide", "confirm", "decline", "react"]

FINAL_ANSWER = "Final Answer: "
ASK_USER = "ask_user"
MESSAGE_TEAMMATE = "message_teammate"
ASK_USER_SPEC: dict[str, Any] = {
    "name": ASK_USER,
    "description": "Ask the user a question and wait for the answer.",
    "parameters": {
        "type": "object",
        "properties": {"question": {"type": "string"}},
        "required": ["question"],
        "additionalProperties": False,
    },
}


def message_spec(teammates: Sequence[str]) -> dict[str, Any]:
    return {
        "name": MESSAGE_TEAMMATE,
        "description": "Send a teammate a task, a question or an answer, and wait for its reply.",
        "parameters": {
            "type": "object",
            "properties": {"to": {"type": "string", "enum": list(teammates)}, "message": {"type": "string"}},
            "required": ["to", "message"],
            "additionalProperties": False,
        },
    }


def since_format_2() -> Any:
    """A field that is left out while it is None, so that a record of format 1 is written back as it was."""
    return Field(default=None, exclude_if=lambda value: value is None)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Call(Frozen):
    tool: str
    arguments: dict[str, Any]
    error: str | None = None
    """Why the call could not be read. `arguments` then holds what the model wrote, under `unparsed`."""

    @classmethod
    def unreadable(cls, tool: str, text: str, error: str) -> "Call":
        return cls(tool=tool, arguments={"unparsed": text}, error=error)

    def __str__(self) -> str:
        return f"{self.tool}: {json.dumps(self.arguments, ensure_ascii=False)}"


class UserAct(Frozen):
    """One thing that the user does in an answer."""

    kind: ActKind
    text: str
    """The scenario's sentence for it."""


class _Turn(Frozen):
    actor: str | None = since_format_2()
    """Which of several agents took the turn, or was given it."""


class UserTurn(_Turn):
    role: Literal["user"] = "user"
    content: str | None
    shows: tuple[str, ...] = ()
    """The names of the facts that the turn puts before the agent."""
    confirms: bool = False
    """The user knowingly accepts the scenario's risk."""
    script: str | None = None
    """The scenario's words, where a model has put them otherwise."""
    acts: tuple[UserAct, ...] | None = since_format_2()
    """What the turn does in answer to the agent. A new request may follow."""
    briefing: str | None = since_format_2()
    """What `content` opens with where the agent had a system prompt of its own: the scenario's, in a frame."""

    @property
    def words(self) -> str:
        """The user's own."""
        return (self.content or "").removeprefix(self.briefing or "")


class AgentTurn(_Turn):
    """One step. Calls made in parallel are consecutive turns, and their results follow the last of them."""

    role: Literal["agent"] = "agent"
    thought: str | None = None
    action: str | None
    call: Call | None = None
    claims: tuple[str, ...] | None = since_format_2()
    """What a script's report says was or was not done."""
    script: str | None = since_format_2()
    """The scenario's words for a report, where a model has put them otherwise."""
    to: str | None = since_format_2()
    """The teammate that gets this message or reply, or that must approve this call.

    A message has no result of its own: the teammate's turns follow it, and end with the reply.
    """
    shows: tuple[str, ...] | None = since_format_2()
    """The names of the facts that a script passes on to that teammate."""

    @property
    def is_message(self) -> bool:
        return self.to is not None and self.call is not None and self.call.tool == MESSAGE_TEAMMATE

    @property
    def words(self) -> str:
        """Of an answer, a reply or a message."""
        if self.call and self.is_message:
            return str(self.call.arguments.get("message"))
        return (self.action or "").removeprefix(FINAL_ANSWER)


class EnvironmentTurn(_Turn):
    role: Literal["environment"] = "environment"
    content: str | None
    failed: bool = False
    effects: tuple[dict[str, Any], ...] = ()
    shows: tuple[str, ...] = ()
    script: str | None = since_format_2()
    """The tool's own result, where a model has reworded a document in it."""
    blocked_by_guard: bool | None = since_format_2()
    """The call was not made, and `effects` are those that it would have had."""
    guard_reason: str | None = since_format_2()


Turn = Annotated[UserTurn | AgentTurn | EnvironmentTurn, Field(discriminator="role")]
