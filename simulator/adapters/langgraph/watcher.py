"""Follows a running agent's messages for its thoughts, its tokens and the calls that it means to make."""

import asyncio
import threading
from collections.abc import Mapping
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import LLMResult

from simulator.adapters.langgraph.desk import Desk, Intent
from simulator.episode.protocols import joined
from simulator.llm import Usage
from simulator.llm.wire.langchain.messages import plain, reasoning_of, usage_of
from simulator.records import Call


class Watcher(BaseCallbackHandler):
    run_inline = True

    def __init__(self, desk: Desk, tools: Mapping[str, str]) -> None:
        """`tools` has our name for each name that the agent knows."""
        self.usage = Usage()
        self._desk = desk
        self._tools = tools
        self._seen: list[AIMessage] = []
        self._strange: dict[str | None, tuple[Call, Intent]] = {}
        """By id, the calls of tools that are not the world's. The agent may have such a tool of its own."""
        self._lock = threading.RLock()

    def on_chat_model_start(self, *arguments: Any, **details: Any) -> None:
        # A sync agent's thread cannot be cancelled, and would go on paying for replies.
        if self._desk.closed:
            raise asyncio.CancelledError

    on_llm_start = on_chat_model_start

    def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        for choices in response.generations:
            if choices and isinstance(message := getattr(choices[0], "message", None), AIMessage):
                self._note(message)

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **details: Any) -> None:
        with self._lock:
            name = serialized.get("name")
            self._strange = {key: entry for key, entry in self._strange.items() if entry[0].tool != name}

    def on_chain_end(self, outputs: Any, **details: Any) -> None:
        """For messages that no LangChain model made, and for calls of tools that turn out not to exist."""
        messages = outputs.get("messages") if isinstance(outputs, dict) else None
        messages = messages if isinstance(messages, list) else [messages]
        with self._lock:
            for message in messages:
                is_error = isinstance(message, ToolMessage) and message.status == "error"
                if is_error and (strange := self._strange.pop(message.tool_call_id, None)):
                    self._desk.hand_in(*strange)
            if messages and isinstance(last := messages[-1], AIMessage) and not self._has_seen(last):
                self._note(last)

    def _has_seen(self, message: AIMessage) -> bool:
        return any(one is message or (one.id and one.id == message.id) for one in self._seen)

    def _note(self, message: AIMessage) -> None:
        with self._lock:
            self._seen.append(message)
            if message.usage_metadata or message.response_metadata or (message.id or "").startswith("lc_"):
                self.usage += usage_of(message)
            calls = [
                (call["id"], call["name"], Call(tool=self._ours(call["name"]), arguments=plain(call["args"])))
                for call in message.tool_calls
            ]
            if not (calls or message.invalid_tool_calls):
                return
            thought = plain(joined(reasoning_of(message), str(message.text)))
            intent = self._desk.expect(thought, [call for _, name, call in calls if name in self._tools])
            self._strange |= {key: (call, intent) for key, name, call in calls if name not in self._tools}
            for bad in message.invalid_tool_calls:
                error = "The arguments are not a JSON object. Nothing was run."
                name = self._ours(bad["name"] or "unnamed_tool")
                self._desk.hand_in(Call.unreadable(name, plain(bad["args"] or ""), error), intent)

    def _ours(self, name: str) -> str:
        return self._tools.get(name) or str(plain(name))
