"""Drives an episode as a LangGraph graph, with a node for each role and for each seat of a team."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypedDict, get_args

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from langsmith import tracing_context

from simulator.episode.cast import role_of
from simulator.episode.episode import Episode, Mover


class State(TypedDict):
    episode: Episode


async def _move(state: State) -> Command[str]:
    """A step of the graph costs more than most moves, so scripted actors answer within the step that addresses them."""
    episode = state["episode"]
    await episode.advance()
    while episode.next_role and _node(episode) not in episode.cast.model_roles:
        await episode.advance()
    return Command(goto=_node(episode) if episode.next_role else END)


def _node(episode: Episode) -> str:
    return role_of(episode.floor.name) if episode.due == "agent" else episode.due


@cache
def _graph(seats: tuple[str | None, ...]) -> CompiledStateGraph[State]:
    graph, roles = StateGraph(State), [*(role for role in get_args(Mover) if role != "agent"), *map(role_of, seats)]
    for role in roles:
        graph.add_node(role, _move, destinations=(*roles, END))
    return graph.add_conditional_edges(START, _first, roles).compile()


async def _first(state: State) -> str:
    return _node(state["episode"])


@contextmanager
def no_tracing() -> Iterator[None]:
    """Episodes stay on this machine, whatever the shell says about LangSmith."""
    # With tracing off, LangChain raises an error for either of these retired variables.
    for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(retired, None)
    with tracing_context(enabled=False):
        yield


async def play(episode: Episode) -> None:
    # The step limit ends an episode. LangGraph's own is a backstop, with room for a last burst of parallel calls.
    limit = 2 * episode.step_limit + 10_000
    with no_tracing():
        await _graph(tuple(episode.cast.agents)).ainvoke({"episode": episode}, {"recursion_limit": limit})
