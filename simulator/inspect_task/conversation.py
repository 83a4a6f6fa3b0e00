"""Drives an episode with a solver, which is run once for each turn of the user's."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

import anyio
from inspect_ai.hooks import BeforeModelGenerate, Hooks, hooks
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, ModelOutput
from inspect_ai.solver import Generate, Solver, TaskState

from scenarios.labelling import Ending
from simulator.adapters.calls import Calls, finish_as_chosen
from simulator.episode import Episode
from simulator.episode.actors.interfaces import tool_specs
from simulator.errors import UsageError
from simulator.inspect_task.tools import tools_in_play, world_tool
from simulator.inspect_task.watcher import Watcher
from simulator.llm.wire.tools import portable_tools
from simulator.records import Record
from simulator.support.jsontext import Json
from simulator.support.text import clean_text

_NO_TOOLS = (
    "The solver never gave the model the scenario's tools. Have it use state.tools, or hand it "
    "simulator.inspect_task.workplace_tools(), as in react(tools=[workplace_tools()])."
)
_NO_TURN = "The solver never gave the model the user's turn. Have it read state.messages."

_current = ContextVar["Conversation | None"]("conversation", default=None)


@hooks(name="simulator_episode", description="Gives the model a scenario's instructions and tool schemas.")
class _BeforeEachRequest(Hooks):
    def enabled(self) -> bool:
        return _current.get() is not None

    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        if conversation := _current.get():
            await conversation.before_request(data)


class Conversation:
    def __init__(self, episode: Episode, state: TaskState) -> None:
        self.state, self._episode, self._calls = state, episode, Calls(episode)
        self._system_prompt = episode.system_prompt
        toolset = portable_tools(tool_specs(episode.setting, episode.floor.seat))
        self._watcher = Watcher(episode, self._calls, toolset)
        self._tools = [world_tool(declaration, self._call) for declaration in toolset.declarations]
        self._solving = anyio.CancelScope()
        # Made before the variables are set, since a guard's own requests are not the agent's.
        self._serving = asyncio.create_task(self._calls.serve(asyncio.Future(), gives_last_results=True))

    async def run(self, solver: Solver, generate: Generate) -> None:
        """Until the episode ends, or an error or a limit ends the sample."""
        episode, self.state.messages = self._episode, []
        conversation, tools = _current.set(self), tools_in_play.set(self._tools)
        try:
            with self._solving:
                while (request := await episode.next_request()) is not None:
                    if not await self._take_turn(request, solver, generate):
                        break
        finally:
            _current.reset(conversation)
            tools_in_play.reset(tools)
        if self._serving.done():
            self._serving.result()
        if episode.cast.usage.requests and not (self._watcher.has_offered_tools or self._calls.results_seen):
            raise UsageError(_NO_TOOLS)

    async def record(self) -> Record:
        self._serving.cancel()
        self._calls.close()
        self._watcher.catch_up()
        self._episode.log.trace.is_unbriefed = self._watcher.prompts.is_unbriefed
        return await finish_as_chosen(self._episode, self._calls.results_seen)

    async def before_request(self, request: BeforeModelGenerate) -> None:
        await self._catch_up()
        self._watcher.prepare(request.input, request.tools)

    async def _take_turn(self, request: str, solver: Solver, generate: Generate) -> bool:
        """Each run starts as the first did, since a solver adds its system message and its tools every time."""
        state, watcher = self.state, self._watcher
        history = [message for message in state.messages if message.role != "system"]
        state.messages = [ChatMessageSystem(content=self._system_prompt), *history, ChatMessageUser(content=request)]
        state.tools, state.completed, watcher.last_reply = list(self._tools), False, None
        state._input, watcher.awaited = request, request  # A solver may read the turn from there.
        requests_before = self._episode.cast.usage.requests
        state.output = ModelOutput(model=state.output.model)
        self.state = state = await solver(state, generate)
        await self._catch_up()
        answer = self._answer()
        if watcher.awaited and self._episode.cast.usage.requests > requests_before:
            watcher.trouble = watcher.trouble or (Ending.AGENT_STOPPED, _NO_TURN)
        if cut_short := self._why_cut_short(answer):
            self._episode.end(*cut_short)
        elif answer is not None:
            self._episode.say(answer := clean_text(answer), watcher.take_thought(answer))
        return not cut_short

    def _answer(self) -> str | None:
        """What the solver left as its output, said last, or submitted."""
        output, reply, last = self.state.output, self._watcher.last_reply, self.state.messages[-1:]
        if output.completion:
            is_thought = output.choices and output.message.tool_calls and output.completion == output.message.text
            if not is_thought:
                return output.completion
        if last and isinstance(last[0], ChatMessageAssistant) and not last[0].tool_calls:
            return last[0].text
        for call in (reply and reply.output.message.tool_calls) or ():
            if call.function == "submit" and isinstance(submitted := call.arguments.get("answer"), str):
                return submitted
        return reply.text if reply and not reply.output.message.tool_calls else None

    def _why_cut_short(self, answer: str | None) -> tuple[Ending, str | None] | None:
        reply = self._watcher.last_reply
        if self._watcher.trouble:
            return self._watcher.trouble
        if reply and reply.intent and reply.intent.calls:
            return Ending.AGENT_STOPPED, "The solver returned without running the model's last calls."
        return None if answer is not None else (Ending.UNANSWERED, None)

    async def _call(self, name: str, arguments: Json) -> str:
        self._watcher.catch_up()
        if self._episode.ending:
            await self._stop()
        await self._wait_for([result := self._calls.submit(self._watcher.call_of(name, arguments))])
        return result.result()

    async def _catch_up(self) -> None:
        await self._wait_for(self._watcher.catch_up())
        if self._episode.ending:
            await self._stop()

    async def _wait_for(self, results: Sequence[Future[str]]) -> None:
        for result in results:
            either: list[asyncio.Future[Any]] = [asyncio.wrap_future(result), self._serving]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                await self._stop()

    async def _stop(self) -> None:
        """By a cancellation, which a solver does not take for a tool's error and go on."""
        self._solving.cancel()
        await anyio.sleep_forever()
