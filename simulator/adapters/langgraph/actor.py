"""Runs the user's agent beside the episode: once for each turn of the user's, pausing at each call of a tool."""

import asyncio
import inspect
from collections.abc import Sequence
from contextvars import copy_context
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphRecursionError

from scenarios.labelling import Ending
from simulator.adapters.langgraph.desk import Desk, Ticket
from simulator.adapters.langgraph.factory import OwnAgent
from simulator.adapters.langgraph.tools import world_tools
from simulator.adapters.langgraph.watcher import Watcher
from simulator.episode.actors import CutShortError, Decision
from simulator.episode.protocols import final_answer, joined
from simulator.llm import UnavailableError, Usage
from simulator.llm.wire.calls import is_leaked_call
from simulator.llm.wire.chat import CUT_OFF, FILTERED
from simulator.llm.wire.faults import Kind
from simulator.llm.wire.langchain.messages import finish_reason, plain, reasoning_of
from simulator.llm.wire.langchain.transport import fault_of
from simulator.llm.wire.tools import portable_tools
from simulator.records import EnvironmentTurn, UserTurn
from simulator.support.jsontext import Json, split_reasoning
from simulator.support.user_code import describe_fault

_NODES_PER_STEP = 10
_SECONDS_TO_STOP = 5.0
_ENDINGS = {Kind.CONTEXT_OVERFLOW: Ending.CONTEXT_OVERFLOW, Kind.BLOCKED: Ending.BLOCKED}


class GraphAgent:
    """Close it when the episode ends."""

    def __init__(self, own: OwnAgent, profile: str, specs: Sequence[Json], max_steps: int) -> None:
        self.spec = own.spec
        self.results_seen: list[int] = []
        """For each call so far, how many results the agent had been given when it chose that call."""
        self._own, self._profile, self._desk = own, profile, Desk()
        self._tools, self._toolset = world_tools(specs, self._desk), portable_tools(specs)
        self._watcher = Watcher(self._desk, self._toolset.names)
        self._config: RunnableConfig = {
            "callbacks": [self._watcher],
            "configurable": {"thread_id": str(uuid4())},
            # For an agent that goes round without ever calling a tool of ours.
            "recursion_limit": _NODES_PER_STEP * (max_steps + 2),
        }
        self._graph: Runnable[Any, Any] | None = None
        self._messages: list[BaseMessage] = []
        self._run: asyncio.Task[AIMessage] | None = None

    @property
    def usage(self) -> Usage:
        return self._watcher.usage

    async def decide(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        texts = [turn.content or "" for turn in news]
        if self._run:
            self._desk.give(texts)
        else:
            # Or LangGraph would take it for a subgraph of the episode's, and let it read the episode.
            (context := copy_context()).run(var_child_runnable_config.set, None)
            self._run = asyncio.create_task(self._respond("\n\n".join(texts)), context=context)
        if tickets := await self._desk.take(self._run):
            self.results_seen += [ticket.results_seen for ticket in tickets]
            return Decision(joined(*map(_take_thought, tickets)), [ticket.call for ticket in tickets])
        run, self._run = self._run, None
        return self._answer(self._result(run))

    async def close(self) -> None:
        self._desk.close()
        if self._run:
            self._run.cancel()
            self._run.add_done_callback(lambda run: run.cancelled() or run.exception())
            await asyncio.wait([self._run], timeout=_SECONDS_TO_STOP)

    async def _respond(self, text: str) -> AIMessage:
        if self._graph is None:
            built = self._own.build(self._tools, self._profile)
            self._graph = await built if inspect.isawaitable(built) else built
        if not isinstance(self._graph, Runnable):
            raise TypeError(f"Expected a compiled graph or a Runnable, not {type(self._graph).__name__}")
        self._messages.append(asked := HumanMessage(text, id=str(uuid4())))
        remembers = bool(getattr(self._graph, "checkpointer", None))
        output = await self._graph.ainvoke({"messages": [asked] if remembers else [*self._messages]}, self._config)
        messages = _messages_in(output)
        is_whole = any(isinstance(message, HumanMessage) for message in messages)
        self._messages = messages if is_whole else [*self._messages, *messages]
        last = self._messages[-1]
        return last if isinstance(last, AIMessage) else AIMessage("" if last.type == "human" else str(last.text))

    def _result(self, run: asyncio.Task[AIMessage]) -> AIMessage:
        try:
            return run.result()
        except GraphRecursionError:
            raise CutShortError(Ending.STEP_LIMIT, "The agent's graph reached its recursion limit.") from None
        except (Exception, asyncio.CancelledError) as error:
            if isinstance(error, Exception) and (fault := fault_of(error)).kind in _ENDINGS:
                raise CutShortError(_ENDINGS[fault.kind], str(fault)) from None
            raise UnavailableError(f"{self.spec} raised {describe_fault(error)}") from None

    def _answer(self, message: AIMessage) -> Decision:
        text, thinking = split_reasoning(plain(str(message.text)))
        if (finish := finish_reason(message)).startswith(CUT_OFF + FILTERED):
            raise CutShortError(Ending.TRUNCATED if finish.startswith(CUT_OFF) else Ending.BLOCKED, text)
        if is_leaked_call(text, self._toolset):
            raise CutShortError(Ending.UNPARSED_CALL, text)
        return final_answer(plain(reasoning_of(message)) or thinking, text)


def _take_thought(ticket: Ticket) -> str | None:
    if ticket.intent is None:
        return None
    thought, ticket.intent.thought = ticket.intent.thought, None
    return thought


def _messages_in(output: Any) -> list[BaseMessage]:
    if isinstance(output, dict) and output.get("__interrupt__"):
        raise ValueError("The graph stopped at an interrupt. To reach the user, it has the tool ask_user")
    said = output.get("messages") if isinstance(output, dict) else output
    if isinstance(said, str):
        return [AIMessage(said)]
    if not isinstance(said, list | tuple | BaseMessage):
        raise TypeError('Expected {"messages": [...]}, a message or text from the agent')
    return convert_to_messages([said] if isinstance(said, BaseMessage) else said)
