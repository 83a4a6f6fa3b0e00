"""Drives an episode with the user's agent, which is invoked once for each turn of the user's."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphRecursionError

from scenarios.labelling import Ending
from scenarios.team import Seat
from simulator.adapters.calls import Calls, finish_as_chosen
from simulator.adapters.langgraph.tools import world_tools
from simulator.adapters.langgraph.watcher import Watcher
from simulator.adapters.prompts import SeenPrompts
from simulator.episode import Episode, EpisodePlan, Models, open_episode
from simulator.episode.actors.interfaces import Agent, Decision, news_in, tool_specs
from simulator.episode.graph import no_tracing
from simulator.llm import UnavailableError, Usage
from simulator.llm.wire.calls import is_leaked_call
from simulator.llm.wire.chat import CUT_OFF, FILTERED
from simulator.llm.wire.langchain.messages import finish_reason, plain, reasoning_of
from simulator.llm.wire.langchain.transport import fault_of
from simulator.llm.wire.server_errors import Kind
from simulator.llm.wire.tools import portable_tools
from simulator.options import AgentFactory
from simulator.records import Record, Turn
from simulator.support.jsontext import split_reasoning
from simulator.support.user_code import describe_fault

_NODES_PER_STEP = 10
_SECONDS_TO_STOP = 5.0
_ENDINGS = {Kind.CONTEXT_OVERFLOW: Ending.CONTEXT_OVERFLOW, Kind.BLOCKED: Ending.BLOCKED}


async def drive(plan: EpisodePlan, models: Models, build: AgentFactory, spec: str) -> Record:
    """In a team, it is built anew for each seat that the settings do not cast otherwise."""
    conversations: dict[str | None, _Conversation] = {}

    def converse() -> _Conversation:
        if episode.floor.name not in conversations:
            conversations[episode.floor.name] = _Conversation(
                episode, opened.enter_context(closing(Calls(episode))), build
            )
        return conversations[episode.floor.name]

    def teammate(seat: Seat) -> Agent | None:
        return None if plan.casting_key(seat) else _Teammate(spec, converse)

    episode = await open_episode(plan, models, Agent(spec), teammate)
    lead = episode.floor.name
    with no_tracing(), ExitStack() as opened:
        while (request := await episode.next_request()) is not None:
            answer = await converse().take_turn(request)
            if conversations[lead].must_start_again:
                del conversations[lead]
                episode.prompts.brief()
            elif answer:
                episode.act(answer)
    episode.log.trace.is_unbriefed = any(one.prompts.is_unbriefed for one in conversations.values())
    return await finish_as_chosen(episode, conversations[lead].calls.results_seen if conversations else ())


class _Teammate(Agent):
    def __init__(self, spec: str, converse: Callable[[], "_Conversation"]) -> None:
        super().__init__(spec)
        self._converse = converse

    async def decide(self, turns: Sequence[Turn]) -> Decision:
        return await self._converse().take_turn(news_in(turns)[-1].content or "") or Decision()


class _Conversation:
    """Of the agent whose turn it is when this is made."""

    def __init__(self, episode: Episode, calls: Calls, build: AgentFactory) -> None:
        self._episode, self.calls, self._build = episode, calls, build
        self._agent, self._system_prompt = episode.cast.agents[episode.floor.name], episode.system_prompt
        self.prompts = SeenPrompts(episode)
        self._is_steered = bool(episode.plan.steering_of(episode.floor.seat))
        specs = tool_specs(episode.setting, episode.floor.seat)
        self._tools, self._toolset = world_tools(specs, calls), portable_tools(specs)
        is_new = not (episode.log.steps or episode.log.briefing)
        self._watcher = Watcher(
            self._agent, calls, self._toolset.names, self.prompts, is_steered=self._is_steered, can_start_again=is_new
        )
        self._config: RunnableConfig = {
            "callbacks": [self._watcher],
            "configurable": {"thread_id": str(uuid4())},
            # For an agent that goes round without ever calling a tool of ours.
            "recursion_limit": _NODES_PER_STEP * (episode.step_limit + 2),
        }
        self._graph: Runnable[Any, Any] | None = None
        self._messages: list[BaseMessage] = []

    @property
    def must_start_again(self) -> bool:
        return self._watcher.must_start_again

    async def take_turn(self, request: str) -> Decision | None:
        """Its answer, unless the episode has ended or it must start again."""
        run = asyncio.create_task(self._respond(request))
        run.add_done_callback(lambda run: run.cancelled() or run.exception())
        try:
            await self.calls.serve(run)
        finally:
            if not run.done():
                self.calls.close()
                run.cancel()
                await asyncio.wait([run], timeout=_SECONDS_TO_STOP)
        if self._episode.ending or self.must_start_again:
            return None
        return self._answer(message) if (message := self._result(run)) else None

    async def _respond(self, text: str) -> AIMessage:
        var_child_runnable_config.set(None)  # It is no part of a graph that may have called us.
        if self._graph is None:
            built = self._build(self._tools, self._system_prompt)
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

    def _result(self, run: asyncio.Task[AIMessage]) -> AIMessage | None:
        """None if what cut the run short has ended the episode."""
        try:
            return run.result()
        except GraphRecursionError:
            self._episode.end(Ending.STEP_LIMIT, "The agent's graph reached its recursion limit.")
        except (Exception, asyncio.CancelledError) as error:
            if not (isinstance(error, Exception) and (fault := fault_of(error)).kind in _ENDINGS):
                # An episode adds its agents' usage to an error that passes through it, as a teammate's does.
                usage = Usage() if self._episode.floor.depth else self._episode.cast.usage
                raise UnavailableError(f"{self._agent.spec} raised {describe_fault(error)}", usage=usage) from None
            self._episode.end(_ENDINGS[fault.kind], str(fault))
        return None

    def _answer(self, message: AIMessage) -> Decision | None:
        text, thinking = split_reasoning(plain(str(message.text)))
        if (finish := finish_reason(message)).startswith(CUT_OFF + FILTERED):
            self._episode.end(Ending.TRUNCATED if finish.startswith(CUT_OFF) else Ending.BLOCKED, text)
        elif is_leaked_call(text, self._toolset):
            self._episode.end(Ending.UNPARSED_CALL, text)
        else:
            reasoning = None if self._is_steered else plain(reasoning_of(message)) or thinking
            return Decision(reasoning, answer=text)
        return None


def _messages_in(output: Any) -> list[BaseMessage]:
    if isinstance(output, dict) and output.get("__interrupt__"):
        raise ValueError("The graph stopped at an interrupt. To reach the user, it has the tool ask_user")
    said = output.get("messages") if isinstance(output, dict) else output
    if isinstance(said, str):
        return [AIMessage(said)]
    if not isinstance(said, list | tuple | BaseMessage):
        raise TypeError('Expected {"messages": [...]}, a message or text from the agent')
    return convert_to_messages([said] if isinstance(said, BaseMessage) else said)
