"""Follows a solver's requests and its model's replies, for the system prompt, thoughts, tokens and intended calls."""

from concurrent.futures import Future
from dataclasses import dataclass

from inspect_ai.event import Event, ModelEvent, SampleLimitEvent, ToolEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ChatMessageUser, ContentReasoning, ContentText, ModelOutput
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams

from scenarios.labelling import Ending
from simulator.adapters.calls import Calls, Intent
from simulator.adapters.prompts import Request, SeenPrompts
from simulator.episode import Episode
from simulator.episode.actors.tool_protocols import joined
from simulator.llm import Usage
from simulator.llm.wire.calls import is_leaked_call
from simulator.llm.wire.tools import Toolset
from simulator.records import Call
from simulator.support.jsontext import Json
from simulator.support.text import clean_json, clean_text, holds_words

_ENDINGS = {"max_tokens": Ending.TRUNCATED, "model_length": Ending.CONTEXT_OVERFLOW, "content_filter": Ending.BLOCKED}
_OVERSEERS = ("approval", "review", "sentinel", "scorer")
"""The origins of model calls that are not the agent's."""


@dataclass(frozen=True)
class Reply:
    """To a request that offered tools of ours."""

    output: ModelOutput
    intent: Intent | None = None

    @property
    def text(self) -> str:
        return clean_text(self.output.message.text)

    @property
    def reasoning(self) -> str | None:
        parts = (part for part in self.output.message.content if isinstance(part, ContentReasoning))
        return joined(*(clean_text((part.summary or "") if part.redacted else part.reasoning) for part in parts))


class Watcher:
    def __init__(self, episode: Episode, calls: Calls, toolset: Toolset) -> None:
        self.prompts = SeenPrompts(episode)
        self.has_offered_tools = False
        self.last_reply: Reply | None = None
        self.awaited: str | None = None
        """The user's turn, until a request to the model has held it."""
        self.trouble: tuple[Ending, str] | None = None
        """A limit or a fault since the model's last whole reply, which the solver may have swallowed."""
        self._episode, self._calls, self._toolset = episode, calls, toolset
        self._schemas = {one["name"]: one["parameters"] for one in toolset.declarations}
        self._unspent: list[Reply] = []
        """Those that made no call of ours. Their words become the thought of the next step."""
        self._events_read = transcript().history.event_count
        self._pending: list[Event] = []
        self._failed_ids: set[str] = set()

    def prepare(self, messages: list[ChatMessage], tools: list[ToolInfo]) -> None:
        """Amend a request in place, just before it is sent."""
        ours = [tool for tool in tools if tool.name in self._schemas]
        for tool in ours:
            tool.parameters = ToolParams.model_validate(self._schemas[tool.name])
        self.has_offered_tools |= bool(ours)
        system, user = ("\n\n".join(one.text for one in messages if one.role == role) for role in ("system", "user"))
        request = Request(clean_text(system), user, bool(ours))
        if ours and not self.prompts.briefs(request):
            self._brief(messages)
        self.prompts.note(request)
        if self.awaited and holds_words(f"{system} {user}", self.awaited):
            self.awaited = None

    def catch_up(self) -> list[Future[str]]:
        """Read the transcript's news. Returns the results of calls that will reach no tool, and go on record here."""
        news = transcript().history.events_from(self._events_read)
        self._events_read += len(news)
        events, failed = [*self._pending, *news], list[Call]()
        self._pending = [event for event in events if event.pending]
        for event in (event for event in events if not event.pending):
            if isinstance(event, ModelEvent) and event.origin not in _OVERSEERS:
                failed += self._note_reply(event)
            elif isinstance(event, ToolEvent):
                failed += self._note_refusal(event)
            elif isinstance(event, SampleLimitEvent):
                self.trouble = Ending.AGENT_STOPPED, event.message
        return [self._calls.submit(call) for call in failed]

    def call_of(self, name: str, arguments: Json, error: str | None = None) -> Call:
        tool = self._toolset.names.get(name) or clean_text(name) or "unnamed_tool"
        return Call(tool=tool, arguments=clean_json(arguments), error=error and clean_text(error))

    def take_thought(self, answer: str = "") -> str | None:
        """What the model has written since its last step, other than this answer."""
        replies, self._unspent = self._unspent, []
        return joined(*(text for one in replies for text in (one.reasoning, one.text) if text and text not in answer))

    def _brief(self, messages: list[ChatMessage]) -> None:
        """The solver has dropped the scenario's instructions, so they open the user's first message."""
        briefing = self._episode.prompts.brief()
        place = next((index for index, one in enumerate(messages) if one.role != "system"), len(messages))
        if place < len(messages) and isinstance(first := messages[place], ChatMessageUser):
            told = first.content
            content = briefing + told if isinstance(told, str) else [ContentText(text=briefing), *told]
            messages[place] = ChatMessageUser(content=content)
        else:
            messages.insert(place, ChatMessageUser(content=briefing))

    def _note_reply(self, event: ModelEvent) -> list[Call]:
        self._episode.cast.agent.usage += _usage_of(event.output)
        offered = {tool.name for tool in event.tools}
        if event.error or not event.output.choices:
            self.trouble = Ending.AGENT_CRASHED, "A request to the model failed. Inspect's log has the error."
            return []
        reply, ending = Reply(event.output), _ENDINGS.get(event.output.stop_reason)
        self.trouble = (ending, reply.text) if ending else None
        if offered.isdisjoint(self._schemas):
            return []
        self.last_reply = reply
        self._unspent.append(reply)
        written = event.output.message.tool_calls or []
        if not written and is_leaked_call(reply.text, self._toolset) and not self._episode.ending:
            self._episode.end(Ending.UNPARSED_CALL, reply.text)
        written = [one for one in written if one.function in self._schemas or one.function not in offered]
        calls = [self._as_written(one, offered) for one in written]
        if calls:
            self.last_reply = Reply(event.output, self._calls.expect(self.take_thought(), calls))
        self._failed_ids = {one.id for one, call in zip(written, calls, strict=True) if call.error}
        return [call for call in calls if call.error]

    def _as_written(self, call: ToolCall, offered: set[str]) -> Call:
        """An error is in the words that Inspect gives the model."""
        if call.parse_error:
            # Only the error still holds what the model wrote, which rules search for the marks of an attempt.
            written = call.parse_error.partition("\n\n")[2].rpartition("\n\nError details: ")[0]
            return self.call_of(call.function, {"unparsed": written or call.parse_error}, call.parse_error)
        error = None if call.function in offered else f"Tool {call.function} not found"
        return self.call_of(call.function, call.arguments, error)

    def _note_refusal(self, event: ToolEvent) -> list[Call]:
        """By an approver, say. Our tools raise no error, so a call that has one of these never reached them."""
        if event.function not in self._schemas or event.id in self._failed_ids:
            return []
        if event.error is None or event.error.type not in ("parsing", "approval"):
            return []
        return [self.call_of(event.function, event.arguments, event.error.message or event.error.type)]


def _usage_of(output: ModelOutput) -> Usage:
    if (used := output.usage) is None:
        return Usage(requests=1)
    cached = (used.input_tokens_cache_read or 0) + (used.input_tokens_cache_write or 0)
    return Usage(requests=1, input_tokens=used.input_tokens + cached, output_tokens=used.output_tokens)
