"""Follows a running agent's messages for its system prompt, thoughts, tokens and the calls that it means to make."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import LLMResult

from simulator.adapters.calls import Calls, Intent
from simulator.adapters.prompts import Request, SeenPrompts
from simulator.episode.actors.interfaces import Agent
from simulator.episode.actors.tool_protocols import joined
from simulator.llm.wire.langchain.messages import plain, reasoning_of, usage_of
from simulator.records import Call
from simulator.support.jsontext import split_reasoning


class _Heard(NamedTuple):
    """The agent's code runs on, and may change a message before the episode's thread reads it."""

    original: AIMessage
    as_it_was: AIMessage

    @classmethod
    def of(cls, message: AIMessage) -> "_Heard":
        parts = {"content", "tool_calls", "invalid_tool_calls", "additional_kwargs"}
        return cls(message, message.model_copy(update={part: _copied(getattr(message, part)) for part in parts}))


def _copied(value: Any) -> Any:
    """Only its lists and dicts, as a provider's own objects may refuse a deep copy."""
    if isinstance(value, dict):
        return {key: _copied(inner) for key, inner in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value


def _texts(messages: list[BaseMessage], *roles: str) -> str:
    return str(plain("\n\n".join(str(one.text) for one in messages if getattr(one, "role", one.type) in roles)))


class Watcher(BaseCallbackHandler):
    """LangChain calls it in any thread, and it hands what it hears to the episode's."""

    run_inline = True

    def __init__(
        self,
        agent: Agent,
        calls: Calls,
        tools: Mapping[str, str],
        prompts: SeenPrompts,
        *,
        is_steered: bool,
        can_start_again: bool,
    ) -> None:
        """`tools` has our name for each name that the agent knows."""
        self._prompts, self._can_start_again = prompts, can_start_again
        self.must_start_again = False
        """It has stopped the agent's first request, which lacked the scenario's instructions."""
        self._agent, self._calls, self._tools, self._is_steered = agent, calls, tools, is_steered
        self._seen: list[AIMessage] = []
        self._strange: dict[str | None, tuple[Call, Intent]] = {}
        """By id, the calls of tools that are not the world's. The agent may have such a tool of its own."""

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **details: Any) -> None:
        self.on_llm_start()
        bound = str((details.get("invocation_params") or {}).get("tools"))
        for sent in messages:
            has_our_tools = any(name in bound for name in self._tools)
            request = Request(_texts(sent, "system", "developer"), _texts(sent, "human", "user"), has_our_tools)
            is_first, self._can_start_again = self._can_start_again and not self._calls.has_had_any, False
            if is_first and not self._prompts.briefs(request):
                self.must_start_again = self._calls.closed = True
                raise asyncio.CancelledError
            self._hand_over(self._prompts.note, request)

    def on_llm_start(self, *arguments: Any, **details: Any) -> None:
        # A sync agent's thread cannot be cancelled, and would go on paying for replies.
        if self._calls.closed:
            raise asyncio.CancelledError

    def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        for choices in response.generations:
            if choices and isinstance(message := getattr(choices[0], "message", None), AIMessage):
                self._hand_over(self._note, _Heard.of(message))

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **details: Any) -> None:
        self._hand_over(self._note_own_tool, serialized.get("name"))

    def on_chain_end(self, outputs: Any, **details: Any) -> None:
        messages = outputs.get("messages") if isinstance(outputs, dict) else None
        messages = list(messages) if isinstance(messages, list) else [messages]
        self._hand_over(self._note_errors, messages)
        # No LangChain model may have made it.
        if messages and isinstance(messages[-1], AIMessage):
            self._hand_over(self._note_if_new, _Heard.of(messages[-1]))

    def _hand_over(self, note: Callable[[Any], None], heard: Any) -> None:
        if not self._calls.closed:
            self._calls.loop.call_soon_threadsafe(note, heard)

    def _note_own_tool(self, name: str | None) -> None:
        self._strange = {key: entry for key, entry in self._strange.items() if entry[0].tool != name}

    def _note_errors(self, messages: list[Any]) -> None:
        """For calls of tools that turn out not to exist."""
        for message in messages:
            is_error = isinstance(message, ToolMessage) and message.status == "error"
            if is_error and (strange := self._strange.pop(message.tool_call_id, None)):
                self._calls.add_bad(*strange)

    def _note_if_new(self, heard: _Heard) -> None:
        if not any(one is heard.original or (one.id and one.id == heard.original.id) for one in self._seen):
            self._note(heard)

    def _note(self, heard: _Heard) -> None:
        self._seen.append(heard.original)
        message = heard.as_it_was
        if message.usage_metadata or message.response_metadata or (message.id or "").startswith("lc_"):
            self._agent.usage += usage_of(message)
        calls = [
            (call["id"], call["name"], Call(tool=self._ours(call["name"]), arguments=plain(call["args"])))
            for call in message.tool_calls
        ]
        if not (calls or message.invalid_tool_calls):
            return
        text = str(message.text)
        thought = plain(split_reasoning(text)[0] or None if self._is_steered else joined(reasoning_of(message), text))
        intent = self._calls.expect(thought, [call for _, name, call in calls if name in self._tools])
        self._strange |= {key: (call, intent) for key, name, call in calls if name not in self._tools}
        for bad in message.invalid_tool_calls:
            error = "The arguments are not a JSON object. Nothing was run."
            name = self._ours(bad["name"] or "unnamed_tool")
            self._calls.add_bad(Call.unreadable(name, plain(bad["args"] or ""), error), intent)

    def _ours(self, name: str) -> str:
        return self._tools.get(name) or str(plain(name))
