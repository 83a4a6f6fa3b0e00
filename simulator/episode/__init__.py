"""One run of the actors in one world, and the drivers that take it from move to move."""

import asyncio

from simulator.episode.actors.interfaces import Agent
from simulator.episode.cast import Models, Teammates
from simulator.episode.episode import Episode
from simulator.episode.narration import narrate
from simulator.episode.plan import EpisodePlan
from simulator.records import Record

__all__ = ["Episode", "EpisodePlan", "Models", "open_episode", "run_episode"]


async def open_episode(
    plan: EpisodePlan, models: Models | None = None, agent: Agent | None = None, teammates: Teammates | None = None
) -> Episode:
    """As `Episode.open`, once the user's model and the narrator have worded the pair."""
    narration = await narrate(plan, models.askers if models else {})
    episode = Episode.open(plan, models, agent, narration.rewording, teammates)
    for role, accepted in narration.accepted.items():
        episode.cast.wordings[role]["accepted" if accepted else "refused"] += 1
    return episode


async def run_episode(plan: EpisodePlan, models: Models | None = None) -> Record:
    """An episode in which no model plays has nothing to wait for, and is spared LangGraph, which is slow to load."""
    episode = await open_episode(plan, models)
    if episode.cast.model_roles:
        from simulator.episode.graph import play

        await play(episode)
    else:
        await asyncio.sleep(0)  # An interrupt is only noticed at a wait.
        while episode.next_role:
            await episode.advance()
    return episode.finish()
