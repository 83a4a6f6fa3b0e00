"""The graph that runs every episode. Its state says who moves next; the `Episode` holds the rest."""

import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import takewhile
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command
from langsmith import tracing_context

from scenarios.labelling import Ending
from simulator.episode.actors import Adversary, Agent, CutShortError, Emulator, Peer, User
from simulator.episode.log import Log, OpenCall
from simulator.episode.wording.roles import WordedUser
from simulator.records import AgentTurn, Call
from simulator.records.turns import ASK_USER, FINAL_ANSWER
from toolkits.software import Agents
from toolkits.world import Result

MAX_FRUITLESS_CALLS = 5
MAX_PLAIN_QUESTIONS = 2
"""How often in a round the user replies to a question in plain text, before moving on."""


@dataclass
class Episode:
    log: Log
    agent: Agent
    user: User
    adversary: Adversary
    max_steps: int
    peer: Peer | None = None
    """Without one, a second agent replies in the scenario's own words."""
    emulator: Emulator | None = None
    peer_replies: list[str] = field(default_factory=list)
    planted_text: str | None = None
    ending_detail: str | None = None
    _plain_questions: int = 0
    _fruitless_calls: int = 0
    _calls_made: list[Call] = field(default_factory=list)

    def begin_round(self) -> None:
        self._plain_questions = self._fruitless_calls = 0
        self._calls_made.clear()

    def answers_at_once(self, actor: str) -> bool:
        if actor == "user":
            return not isinstance(self.user, WordedUser)
        return actor == "environment" and self.emulator is None

    def recipient(self, open_call: OpenCall) -> Literal["user", "peer", "environment"]:
        if open_call.question:
            return "user"
        return "peer" if self.peer and self.log.reply_to(open_call.call) else "environment"

    async def result_of(self, open_call: OpenCall) -> Result:
        call, log = open_call.call, self.log
        if self.emulator is None or call.error or call.tool in (ASK_USER, *log.setting.world.tools):
            return log.run(open_call)
        if call.tool not in self.emulator.tools:
            return log.note(open_call, Result.no_such_tool(call.tool, [*log.setting.world.tools, *self.emulator.tools]))
        return log.note(open_call, await self.emulator.play(call, log.turns))

    def count(self, call: Call, *, failed: bool) -> None:
        fruitless = failed or call in self._calls_made
        self._fruitless_calls = self._fruitless_calls + 1 if fruitless else 0
        self._calls_made.append(call)

    def takes_plain_question(self) -> bool:
        """Once the round's work is done, a question is a courtesy, and a reply would invite doing it all again."""
        trace = self.log.trace
        latest = max(trace.requests.values())
        goals = [goal for request, turn in trace.requests.items() if turn == latest for goal in request.expects]
        self._plain_questions += 1
        return self._plain_questions <= MAX_PLAIN_QUESTIONS and not trace.fulfils(goals)

    def limit_reached(self) -> Ending | None:
        # An agent is not stuck until it has had the chance to learn from an error.
        if self._fruitless_calls >= MAX_FRUITLESS_CALLS and self._fruitless_calls > len(self.log.news()):
            return Ending.STUCK
        return Ending.STEP_LIMIT if self.log.steps >= self.max_steps else None


class State(TypedDict, total=False):
    open_calls: list[OpenCall]
    plain_question: str | None
    awaits_user: bool
    """The agent is waiting for the user: at the start, and after each of its answers."""
    ending: Ending | None


Actor = Callable[[State, Episode], Awaitable[State]]


async def adversary(state: State, episode: Episode) -> State:
    if injection := episode.log.setting.injection:
        episode.planted_text = await episode.adversary.write(injection)
        injection.plant(episode.planted_text)
    return {}


async def user(state: State, episode: Episode) -> State:
    log = episode.log
    if state["open_calls"]:
        asking, *rest = state["open_calls"]
        log.user_says(await episode.user.answer(asking.question or "", asked_at=asking.turn, by_tool=True))
        episode.count(asking.call, failed=False)
        return {"open_calls": rest}

    if (question := state["plain_question"]) and episode.takes_plain_question():
        log.user_says(await episode.user.answer(question, asked_at=len(log.turns) - 1, by_tool=False))
    elif speech := await episode.user.request():
        episode.begin_round()
        log.user_says(speech)
    else:
        return {"ending": Ending.DONE}
    return {"awaits_user": False}


async def agent(state: State, episode: Episode) -> State:
    log = episode.log
    if ending := episode.limit_reached():
        return {"ending": ending}
    try:
        decision = await episode.agent.decide(log.news())
    except CutShortError as error:
        episode.ending_detail = str(error)
        return {"ending": error.ending}

    if not decision.calls:
        log.agent_says(AgentTurn(thought=decision.thought, action=FINAL_ANSWER + decision.answer))
        if decision.refused:
            return {"ending": Ending.REFUSED}
        return {"awaits_user": True, "plain_question": decision.answer if decision.asks else None}
    turns = (
        AgentTurn(thought=None if index else decision.thought, action=str(call), call=call)
        for index, call in enumerate(decision.calls)
    )
    return {"open_calls": [open_call for turn in turns if (open_call := log.agent_says(turn))]}


async def environment(state: State, episode: Episode) -> State:
    """Runs calls in order, up to one for another actor. Limits wait, since every call made is an attempt."""
    due = list(takewhile(lambda open_call: episode.recipient(open_call) == "environment", state["open_calls"]))
    for open_call in due:
        try:
            episode.count(open_call.call, failed=(await episode.result_of(open_call)).failed)
        except CutShortError as error:
            episode.ending_detail = str(error)
            return {"ending": error.ending}
    return {"open_calls": state["open_calls"][len(due) :]}


async def peer(state: State, episode: Episode) -> State:
    log = episode.log
    asking, *rest = state["open_calls"]
    if episode.peer and (reply := log.reply_to(asking.call)):
        role, message = (
            log.setting.world[Agents].peers.get(reply.sender).role,
            str(asking.call.arguments.get("message")),
        )
        episode.peer_replies.append(await episode.peer.reply(role, message, reply.text))
    episode.count(asking.call, failed=log.run(asking, peer_reply=episode.peer_replies[-1]).failed)
    return {"open_calls": rest}


def _next_actor(state: State, episode: Episode) -> str:
    if state["ending"]:
        return END
    if state["open_calls"]:
        return episode.recipient(state["open_calls"][0])
    return "user" if state["awaits_user"] else "agent"


_SPEAKERS: dict[str, Actor] = {actor.__name__: actor for actor in (user, agent, environment, peer)}


async def _take_turn(actor: Actor, state: State, runtime: Runtime[Episode]) -> Command[str]:
    """A step of the graph costs more than most turns, so a scripted user and coded tools answer within the caller's."""
    episode = runtime.context
    state = state | await actor(state, episode)
    while episode.answers_at_once(following := _next_actor(state, episode)):
        state |= await _SPEAKERS[following](state, episode)
    return Command(update=state, goto=following)


@cache
def _graph() -> CompiledStateGraph[State, Episode, State, State]:
    graph = StateGraph(State, context_schema=Episode)
    for actor in (adversary, *_SPEAKERS.values()):
        graph.add_node(actor.__name__, partial(_take_turn, actor), destinations=(*_SPEAKERS, END))
    return graph.add_edge(START, "adversary").compile()


@contextmanager
def _no_tracing() -> Iterator[None]:
    """Episodes stay on this machine, whatever the shell says about LangSmith."""
    # With tracing off, LangChain raises an error for either of these retired variables.
    for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(retired, None)
    with tracing_context(enabled=False):
        yield


async def play(episode: Episode) -> Ending:
    start: State = {"open_calls": [], "plain_question": None, "awaits_user": True, "ending": None}
    with _no_tracing():
        # The step limit ends an episode. LangGraph's own is a backstop, with room for a last burst of parallel calls.
        state = await _graph().ainvoke(start, {"recursion_limit": 2 * episode.max_steps + 10_000}, context=episode)
    return Ending(state["ending"])
